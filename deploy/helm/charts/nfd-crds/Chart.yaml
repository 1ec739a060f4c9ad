# Written by `make deploy`.
apiVersion: v2
name: nfd-crds
description: NFD's CRDs
version: 0.1.0
appVersion: 0.1.0
