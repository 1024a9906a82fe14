# One image for the web processes, the workers, the scheduler and every command. Its context is the project's root.
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
COPY . .
# As constraints, the lock pins every version.
RUN python -m venv /opt/sameface \
    && grep '==' requirements.txt > constraints.txt \
    && /opt/sameface/bin/pip install --constraint constraints.txt ./packaging/dlib . \
    && SAMEFACE_MODELS=/opt/sameface/models /opt/sameface/bin/sameface models

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home sameface \
    && install -d -o sameface -g sameface -m 700 /data
COPY --from=build /opt/sameface /opt/sameface
ENV PATH=/opt/sameface/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SAMEFACE_HOME=/data \
    SAMEFACE_MODELS=/opt/sameface/models
USER 10001:10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["sameface"]
CMD ["serve", "--host", "0.0.0.0"]
