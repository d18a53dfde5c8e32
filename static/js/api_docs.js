// Swagger UI on the API's schema. Requests tried here go out as the signed-in user.

const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
