FROM debian:bookworm-slim
COPY . /opt/recipe
RUN ["bash", "/opt/recipe/setup.sh"]
# tini reaps orphans and passes on Ctrl-C. The engine's own --init needs a helper that Podman may lack.
ENTRYPOINT ["/usr/bin/tini", "-s", "--", "/opt/grader/bin/python", "-I", "-X", "utf8", "-m", "fenshu.container.inside"]
