# Any Debian or Ubuntu image whose python3 is 3.11 to 3.13. Its glibc is the oldest that the binary runs on.
ARG BASE_IMAGE=debian:bookworm-slim

# Pods have read-only roots, so everything is compiled here for `python -OO`, the way that it runs.
FROM ${BASE_IMAGE} AS python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3 \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin /var/cache/apt/archives/*.deb \
    && find /usr/lib/python3* -name '*.pyc' -delete \
    && python3 -BOO -m compileall -q -j0 --invalidation-mode unchecked-hash /usr/lib/python3.*

# The pinned libraries, installed for the image and frozen for the binary. Our code does not come into it.
FROM python AS tools
WORKDIR /source
COPY requirements.txt ./
COPY entrypoints/binary entrypoints/binary
RUN apt-get update \
    && apt-get install --yes --no-install-recommends binutils python3-venv "lib$(readlink /usr/bin/python3)" \
    && python3 -m venv /tools \
    && python3 -m venv --without-pip /opt/intel-k8s \
    && if ! /tools/bin/pip download --quiet --only-binary :all: --dest /wheels -r requirements.txt; then \
        apt-get install --yes --no-install-recommends g++ python3-dev \
        && /tools/bin/pip wheel --quiet --wheel-dir /wheels -r requirements.txt; \
    fi \
    && /tools/bin/pip --python /opt/intel-k8s/bin/python install --quiet --no-compile --no-index /wheels/* \
    && /tools/bin/pip install --quiet --no-compile -r entrypoints/binary/requirements.txt /wheels/* \
    && /tools/bin/python entrypoints/binary/build.py runtime /tools/runtime \
    && python3 -BOO -m compileall -q -j0 --invalidation-mode unchecked-hash /opt/intel-k8s/lib

FROM python AS libraries
COPY --from=tools /opt/intel-k8s /opt/intel-k8s

# Everything that changes with our code is gathered in /out, to become one layer.
FROM tools AS application
COPY . .
RUN /tools/bin/pip install --quiet --no-compile --no-deps --no-index --no-build-isolation --target /package . \
    && site=/out$(echo /opt/intel-k8s/lib/python3*/site-packages) \
    && mkdir -p "$site" /out/usr/local/bin/sgx-sw \
    && cp -r /package/intel_k8s* "$site" \
    && python3 -BOO -m compileall -q --invalidation-mode unchecked-hash -s /out -p / "$site" \
    && /tools/bin/python entrypoints/binary/build.py append /tools/runtime /package/intel_k8s /out/usr/local/lib/intel-k8s/intel-k8s \
    && install entrypoints/intel-k8s /out/usr/local/bin/ \
    && names=$(/tools/bin/python -c 'from intel_k8s.cli.commands import ORIGINAL_NAMES; print(*ORIGINAL_NAMES)') \
    && for name in $names sgx-sw/intel-sgx-epchook; do ln -s /usr/local/bin/intel-k8s "/out/usr/local/bin/$name"; done \
    && chmod -R a+rX /out

FROM libraries
COPY --from=application /out /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
ENTRYPOINT ["intel-k8s"]
