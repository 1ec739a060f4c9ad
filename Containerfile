# The result is BASE_IMAGE with our files added. It needs glibc 2.28 or later and a shell.
ARG BASE_IMAGE=debian:bookworm-slim
# A Debian or Ubuntu image whose python3 is 3.11 to 3.13. The result has the same minor version.
ARG BUILD_IMAGE=${BASE_IMAGE}

# Python and the pinned libraries, laid out for the image and packed for the binary. Our code does not come into it.
# Every step runs as the builder's own architecture, so another one needs no emulator.
FROM --platform=${BUILDPLATFORM} ${BUILD_IMAGE} AS tools
RUN apt-get update \
    && apt-get install --yes --no-install-recommends binutils-multiarch ca-certificates python3-venv \
    && python3 -m venv /tools
WORKDIR /source
COPY requirements.txt ./
COPY entrypoints/binary entrypoints/binary
ARG TARGETARCH
RUN /tools/bin/pip install --quiet --no-compile -r entrypoints/binary/requirements.txt \
    && /tools/bin/python entrypoints/binary/environment.py "$TARGETARCH" /opt/intel-k8s \
    && /tools/bin/python entrypoints/binary/build.py runtime "$TARGETARCH" /opt/intel-k8s /tools/runtime \
    && rm /opt/intel-k8s/lib/libpython* \
    && chmod -R a+rX /opt/intel-k8s

# Without --platform, buildah 1.28 would keep to that of the stage before.
FROM --platform=${TARGETPLATFORM} ${BASE_IMAGE} AS libraries
COPY --from=tools /opt/intel-k8s /opt/intel-k8s

# Everything that changes with our code is gathered in /out, to become one layer.
# Pods have read-only roots, so it is compiled here for `python -OO`, the way that it runs.
FROM --platform=${BUILDPLATFORM} tools AS application
COPY . .
RUN /tools/bin/pip install --quiet --no-compile --no-deps --no-index --no-build-isolation --target /package . \
    && site=/out$(echo /opt/intel-k8s/lib/python3.??/site-packages) \
    && mkdir -p "$site" /out/usr/local/bin/sgx-sw \
    && cp -r /package/intel_k8s* "$site" \
    && python3 -BOO -m compileall -q --invalidation-mode unchecked-hash -s /out -p / "$site" \
    && /tools/bin/python entrypoints/binary/build.py append /tools/runtime /package/intel_k8s /out/usr/local/lib/intel-k8s/intel-k8s \
    && install entrypoints/intel-k8s /out/usr/local/bin/ \
    && ln -s /opt/intel-k8s/bin/python3 /out/usr/local/bin/ \
    && names=$(/tools/bin/python -c 'from intel_k8s.cli.commands import ORIGINAL_NAMES; print(*ORIGINAL_NAMES)') \
    && for name in $names sgx-sw/intel-sgx-epchook; do ln -s /usr/local/bin/intel-k8s "/out/usr/local/bin/$name"; done \
    && chmod -R a+rX /out

FROM --platform=${TARGETPLATFORM} libraries
COPY --from=application /out /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
ENTRYPOINT ["intel-k8s"]
