FROM python:3.11-slim

# EXTRAS=server,deep adds the pretrained scorer.
ARG EXTRAS=server
ENV PYTHONUNBUFFERED=1 BEHOLDER_DATA_DIR=/data HF_HOME=/data/models MPLCONFIGDIR=/tmp/matplotlib

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]" \
    && useradd --uid 1000 --create-home beholder \
    && install --directory --owner beholder --mode 0700 /data

USER beholder
WORKDIR /home/beholder
VOLUME /data
EXPOSE 8000
CMD ["beholder", "serve", "--host", "0.0.0.0"]
