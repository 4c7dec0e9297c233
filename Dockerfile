ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY run ./
RUN ./run packages build deb
COPY CMakeLists.txt LICENSE ./
COPY server server
COPY shaders shaders
COPY scenes scenes
RUN ./run deb

FROM ${BASE}
COPY --from=build /src/build/blitd_*.deb /tmp/
# libxext6 and the vendor file let EGL find the driver that NVIDIA's container toolkit mounts.
# /data is open to every user id, since `--user` and Kubernetes may choose any.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/blitd_*.deb libxext6 \
    && apt-get clean \
    && rm -rf /tmp/blitd_*.deb /var/lib/apt/lists/* \
    && echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' \
        > /usr/share/glvnd/egl_vendor.d/10_nvidia.json \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin blitd \
    && install -d -m 1777 /data

# Each container gets a copy of these shaders that its user can add to.
ENV XDG_CACHE_HOME=/var/cache
RUN blitd warm --device software && chmod -R a+rwX /var/cache/blitd

ENV BLITD_HOST=0.0.0.0 BLITD_DATA=/data NVIDIA_DRIVER_CAPABILITIES=graphics,utility
# GKE uses no toolkit: it mounts the driver here, and leaves it to the image to look.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["blitd", "health"]
ENTRYPOINT ["blitd"]
CMD ["serve"]
