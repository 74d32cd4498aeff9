FROM debian:bookworm-slim
COPY . /opt/recipe
RUN ["bash", "/opt/recipe/setup.sh"]
ENTRYPOINT ["/opt/grader/bin/python", "-I", "-X", "utf8", "-m", "fenshu.container.inside"]
