# From the root of the checkout: docker build -f deploy/Dockerfile -t realmctl .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/realmctl
COPY . /src
RUN /opt/realmctl/bin/pip install --no-cache-dir /src

FROM python:3.11-slim-bookworm
# git and ssh are for `serve --git`; tini reaps the processes that they leave behind.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/realmctl realmctl
COPY --from=build /opt/realmctl /opt/realmctl

# Inside the container, only the ports that you publish decide who can connect.
ENV PATH=/opt/realmctl/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    REALMCTL_LISTEN=0.0.0.0:3000 \
    REALMCTL_ALLOW_REMOTE=true
USER 10001:10001
WORKDIR /var/lib/realmctl
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 3000, timeout=5); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["tini", "--", "realmctl"]
CMD ["serve", "/realm"]
