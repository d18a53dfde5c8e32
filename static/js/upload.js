// Dropping files and folders, and sending them a few at a time so that no request grows large.

const BATCH_BYTES = 32 * 2 ** 20;

async function* walk(entry) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))];
    return;
  }
  const reader = entry.createReader();
  // A folder is listed in portions, until one is empty.
  for (let part; (part = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const child of part) yield* walk(child);
  }
}

function* batches(files, atOnce) {
  let batch = [];
  let bytes = 0;
  for (const [path, file] of files) {
    if (batch.length && (batch.length === atOnce || bytes + file.size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push([path, file]);
    bytes += file.size;
  }
  yield batch;
}

function post(url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      if (request.status === 200 && request.response) return resolve(request.response);
      const cause = {
        0: "The connection was lost, or a file could not be read. Try again.",
        200: "You have been signed out. Reload this page.",
        413: "The server, or a proxy in front of it, refuses a file of this size.",
      }[request.status];
      reject(new Error(request.response?.detail ?? cause ?? `The upload failed (${request.status}).`));
    };
    request.open("POST", url);
    request.send(body);
  });
}

function describeSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${Math.round(bytes / 1e6).toLocaleString()} MB`;
}

function enhance(form) {
  const part = (name) => form.querySelector(`[data-${name}]`);
  const [submit, bar] = [part("send").querySelector("button"), form.querySelector("progress")];
  const chosen = new Map();
  const sizeOf = (files) => [...files].reduce((sum, [, file]) => sum + file.size, 0);
  const complain = (text) => Object.assign(part("problem"), { textContent: text, hidden: !text });
  const stay = (event) => event.preventDefault();

  function show() {
    const what = chosen.size === 1 ? [...chosen.keys()][0] : `${chosen.size.toLocaleString()} files`;
    part("chosen").textContent = chosen.size ? `${what}, ${describeSize(sizeOf(chosen))}` : "";
    part("clear").hidden = submit.disabled = !chosen.size;
  }

  function choose(files) {
    complain("");
    for (const [path, file] of files) {
      if (file.size > form.dataset.maxBytes) {
        complain(`${path} is over the limit of ${describeSize(form.dataset.maxBytes)}. Split it.`);
      } else if (!/(^|\/)\./.test(path)) chosen.set(path, file);
    }
    show();
    submit.focus();
  }

  async function send() {
    const all = [...batches(chosen, Number(form.dataset.atOnce))];
    let [sent, answer] = [0, null];
    Object.assign(bar, { hidden: false, max: sizeOf(chosen) || 1, value: 0 });
    for (const batch of all) {
      const body = new FormData(form);
      body.set("scripted", "");
      if (answer) body.set("upload", answer.upload);
      if (batch !== all.at(-1)) body.set("more", "");
      for (const [path, file] of batch) {
        body.append("files", file);
        body.append("paths", path);
      }
      const size = sizeOf(batch);
      answer = await post(form.action, body, (share) => (bar.value = sent + share * size));
      sent += size;
    }
    return answer.report;
  }

  for (const input of form.querySelectorAll("[type=file]")) {
    input.removeAttribute("name");
    input.className = "visually-hidden";
    input.parentElement.hidden = false;
    input.addEventListener("change", () => {
      choose([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    });
  }
  // The whole window takes a drop: a near miss would otherwise leave the page for the image.
  addEventListener("dragover", (event) => (stay(event), form.classList.add("dragging")));
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", async (event) => {
    stay(event);
    form.classList.remove("dragging");
    const items = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const found = [];
    for (const [entry, file] of items) {
      if (entry) for await (const each of walk(entry)) found.push(each);
      else if (file) found.push([file.name, file]);
    }
    choose(found);
  });
  part("clear").addEventListener("click", () => (chosen.clear(), show()));
  form.addEventListener("submit", async (event) => {
    stay(event);
    complain("");
    part("clear").hidden = submit.disabled = true;
    part("chosen").textContent = "Uploading. Keep this page open.";
    addEventListener("beforeunload", stay);
    const report = await send().catch((error) => void complain(error.message));
    removeEventListener("beforeunload", stay);
    bar.hidden = true;
    show();
    if (report) location.assign(report);
  });
  show();
}

document.querySelectorAll("[data-uploader]").forEach(enhance);
