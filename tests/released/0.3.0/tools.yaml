# Written by 0.3.0. Never edit it.
scan everything:
  exit: 0
  json:
    features:
      flags:
        cpu.cpuid:
          elements:
            ADX: {}
            AESNI: {}
            AVX: {}
            AVX2: {}
            AVX512BW: {}
            AVX512CD: {}
            AVX512DQ: {}
            AVX512F: {}
            AVX512VL: {}
            BMI1: {}
            BMI2: {}
            CLMUL: {}
            CMOV: {}
            CMPXCHG8: {}
            CX16: {}
            ERMS: {}
            F16C: {}
            FMA3: {}
            FXSR: {}
            FXSROPT: {}
            LAHF: {}
            LZCNT: {}
            MMX: {}
            MOVBE: {}
            NX: {}
            OSXSAVE: {}
            POPCNT: {}
            RDRAND: {}
            RDSEED: {}
            RDTSCP: {}
            SGX: {}
            SGXLC: {}
            SHA: {}
            SSE: {}
            SSE2: {}
            SSE3: {}
            SSE4: {}
            SSE42: {}
            SSSE3: {}
            SYSCALL: {}
            SYSEE: {}
            VMX: {}
            X86_64_V1: {}
            X86_64_V2: {}
            X86_64_V3: {}
            X86_64_V4: {}
            X87: {}
            XSAVE: {}
        kernel.loadedmodule:
          elements:
            dfl: {}
            dfl_afu: {}
            dfl_fme: {}
            dfl_fme_br: {}
            dfl_fme_mgr: {}
            dfl_fme_region: {}
            dfl_pci: {}
            i915: {}
            idxd: {}
            intel_qat: {}
            intel_vpu: {}
            qat_4xxx: {}
            vfio_pci: {}
        kernel.enabledmodule:
          elements:
            dfl: {}
            dfl_afu: {}
            dfl_fme: {}
            dfl_fme_br: {}
            dfl_fme_mgr: {}
            dfl_fme_region: {}
            dfl_pci: {}
            i915: {}
            idxd: {}
            intel_qat: {}
            intel_vpu: {}
            nvme: {}
            qat_4xxx: {}
            vfio_pci: {}
      attributes:
        cpu.cpuid:
          elements: {}
        cpu.model:
          elements: {vendor_id: Intel, family: '6', id: '106', hypervisor: none}
        cpu.rdt:
          elements: {}
        cpu.sst:
          elements: {}
        cpu.security:
          elements: {sgx.enabled: 'true', sgx.epc: '8589934592'}
        cpu.pstate:
          elements: {}
        cpu.cstate:
          elements: {}
        cpu.topology:
          elements: {hardware_multithreading: 'true', socket_count: '1'}
        cpu.coprocessor:
          elements: {}
        kernel.version:
          elements: {full: 6.8.0-simulated, major: '6', minor: '8', revision: '0'}
        kernel.config:
          elements: {NO_HZ: y, NO_HZ_IDLE: y, X86_SGX: y}
        kernel.selinux:
          elements: {enabled: 'false'}
        kernel.kvm:
          elements: {enabled: 'false'}
        memory.numa:
          elements: {is_numa: 'false', node_count: '1'}
        memory.swap:
          elements: {enabled: 'false'}
        memory.hugepages:
          elements: {enabled: 'false'}
        system.name:
          elements: {nodename: a}
        system.dmiid:
          elements: {product_name: Simulated machine, sys_vendor: Simulated}
        system.osrelease:
          elements: {NAME: Simulated Linux, ID: simulated, VERSION_ID: '1.0', VERSION_ID.major: '1', VERSION_ID.minor: '0'}
        local.label:
          elements: {}
        local.feature:
          elements: {}
      instances:
        memory.nv:
          elements: []
        pci.device:
          elements:
          - attributes: {class: '1200', vendor: '8086', device: 7d1d, subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0380, vendor: '8086', device: 56c0, subsystem_vendor: '8086', subsystem_device: '0000', sriov_totalvfs: '31'}
          - attributes: {class: '1200', vendor: '8086', device: 09c4, subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: '1200', vendor: '8086', device: 09c4, subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0880, vendor: '8086', device: 0b25, subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0880, vendor: '8086', device: 0cfe, subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0b40, vendor: '8086', device: '4940', subsystem_vendor: '8086', subsystem_device: '0000', sriov_totalvfs: '2'}
          - attributes: {class: 0b40, vendor: '8086', device: '4941', subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0b40, vendor: '8086', device: '4941', subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0b40, vendor: '8086', device: '4940', subsystem_vendor: '8086', subsystem_device: '0000', sriov_totalvfs: '2'}
          - attributes: {class: 0b40, vendor: '8086', device: '4941', subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0b40, vendor: '8086', device: '4941', subsystem_vendor: '8086', subsystem_device: '0000'}
          - attributes: {class: 0380, vendor: '8086', device: 56c0, subsystem_vendor: '8086', subsystem_device: '0000', sriov_totalvfs: '31'}
        storage.block:
          elements:
          - attributes: {name: nvme0n1, rotational: '0'}
        usb.device:
          elements: []
    labels: {example.com/lasting-label: 'true', example.com/passing-label: 'true', feature.node.kubernetes.io/cpu-cpuid.ADX: 'true', feature.node.kubernetes.io/cpu-cpuid.AESNI: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX: 'true',
      feature.node.kubernetes.io/cpu-cpuid.AVX2: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512BW: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512CD: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512DQ: 'true',
      feature.node.kubernetes.io/cpu-cpuid.AVX512F: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512VL: 'true', feature.node.kubernetes.io/cpu-cpuid.CMPXCHG8: 'true', feature.node.kubernetes.io/cpu-cpuid.FMA3: 'true',
      feature.node.kubernetes.io/cpu-cpuid.FXSR: 'true', feature.node.kubernetes.io/cpu-cpuid.FXSROPT: 'true', feature.node.kubernetes.io/cpu-cpuid.LAHF: 'true', feature.node.kubernetes.io/cpu-cpuid.MOVBE: 'true',
      feature.node.kubernetes.io/cpu-cpuid.OSXSAVE: 'true', feature.node.kubernetes.io/cpu-cpuid.SHA: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSCALL: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSEE: 'true',
      feature.node.kubernetes.io/cpu-cpuid.VMX: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V1: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V2: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V3: 'true',
      feature.node.kubernetes.io/cpu-cpuid.X86_64_V4: 'true', feature.node.kubernetes.io/cpu-cpuid.X87: 'true', feature.node.kubernetes.io/cpu-cpuid.XSAVE: 'true', feature.node.kubernetes.io/cpu-hardware_multithreading: 'true',
      feature.node.kubernetes.io/cpu-model.family: '6', feature.node.kubernetes.io/cpu-model.hypervisor: none, feature.node.kubernetes.io/cpu-model.id: '106', feature.node.kubernetes.io/cpu-model.vendor_id: Intel,
      feature.node.kubernetes.io/cpu-security.sgx.enabled: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ_IDLE: 'true', feature.node.kubernetes.io/kernel-version.full: 6.8.0-simulated,
      feature.node.kubernetes.io/kernel-version.major: '6', feature.node.kubernetes.io/kernel-version.minor: '8', feature.node.kubernetes.io/kernel-version.revision: '0', feature.node.kubernetes.io/pci-0380_8086.present: 'true',
      feature.node.kubernetes.io/pci-0380_8086.sriov.capable: 'true', feature.node.kubernetes.io/pci-0b40_8086.present: 'true', feature.node.kubernetes.io/pci-0b40_8086.sriov.capable: 'true', feature.node.kubernetes.io/pci-1200_8086.present: 'true',
      feature.node.kubernetes.io/storage-nonrotationaldisk: 'true', feature.node.kubernetes.io/system-os_release.ID: simulated, feature.node.kubernetes.io/system-os_release.VERSION_ID: '1.0', feature.node.kubernetes.io/system-os_release.VERSION_ID.major: '1',
      feature.node.kubernetes.io/system-os_release.VERSION_ID.minor: '0', gpu.intel.com/device-id.0380-56c0.count: '2', gpu.intel.com/device-id.0380-56c0.present: 'true', gpu.intel.com/device.count: '2',
      gpu.intel.com/family: Flex_Series, gpu.intel.com/product: Flex_170, intel.feature.node.kubernetes.io/dsa: 'true', intel.feature.node.kubernetes.io/fpga-arria10: 'true', intel.feature.node.kubernetes.io/gpu: 'true',
      intel.feature.node.kubernetes.io/iaa: 'true', intel.feature.node.kubernetes.io/npu: 'true', intel.feature.node.kubernetes.io/qat: 'true', intel.feature.node.kubernetes.io/sgx: 'true'}
    annotations: {example.com/lasting-annotation: text, example.com/passing-annotation: text}
    taints:
    - {key: example.com/lasting-taint, value: 'true', effect: PreferNoSchedule}
    - {key: example.com/passing-taint, value: 'true', effect: PreferNoSchedule}
    resources: {dsa.intel.com/wq-user-dedicated: '2', dsa.intel.com/wq-user-shared: '1', example.com/lasting-resource: '6', example.com/passing-resource: '6', fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs: '1',
      fpga.intel.com/af-ce4.f7d.zkiWk5jwXzOUbVYHCL4QivffQFy9es9yIvFEsLk6zRg: '1', gpu.intel.com/i915: '2', iaa.intel.com/wq-user-dedicated: '2', iaa.intel.com/wq-user-shared: '1', npu.intel.com/accel: '1',
      qat.intel.com/cy: '2', qat.intel.com/dc: '2', sgx.intel.com/enclave: '1', sgx.intel.com/epc: '8589934592', sgx.intel.com/provision: '1'}
    devices:
      dsa.intel.com/wq-user-dedicated:
      - id: wq-user-dedicated-wq0.0-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dsa/wq0.0, containerPath: /dev/dsa/wq0.0}
        - {hostPath: '/dev/char/236:0', containerPath: '/dev/char/236:0'}
        mounts: []
      - id: wq-user-dedicated-wq0.1-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dsa/wq0.1, containerPath: /dev/dsa/wq0.1}
        - {hostPath: '/dev/char/236:1', containerPath: '/dev/char/236:1'}
        mounts: []
      dsa.intel.com/wq-user-shared:
      - id: wq-user-shared-wq0.2-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dsa/wq0.2, containerPath: /dev/dsa/wq0.2}
        - {hostPath: '/dev/char/236:2', containerPath: '/dev/char/236:2'}
        mounts: []
      fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs:
      - id: dfl-port.0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dfl-port.0, containerPath: /dev/dfl-port.0}
        mounts: []
      fpga.intel.com/af-ce4.f7d.zkiWk5jwXzOUbVYHCL4QivffQFy9es9yIvFEsLk6zRg:
      - id: dfl-port.1
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dfl-port.1, containerPath: /dev/dfl-port.1}
        mounts: []
      gpu.intel.com/i915:
      - id: card0-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dri/card0, containerPath: /dev/dri/card0}
        - {hostPath: /dev/dri/renderD128, containerPath: /dev/dri/renderD128}
        - {hostPath: /dev/dri/card0, containerPath: '/dev/dri/by-path/pci-0000:29:00.0-card'}
        - {hostPath: /dev/dri/renderD128, containerPath: '/dev/dri/by-path/pci-0000:29:00.0-render'}
        mounts: []
      - id: card1-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/dri/card1, containerPath: /dev/dri/card1}
        - {hostPath: /dev/dri/renderD129, containerPath: /dev/dri/renderD129}
        - {hostPath: /dev/dri/card1, containerPath: '/dev/dri/by-path/pci-0000:9a:00.0-card'}
        - {hostPath: /dev/dri/renderD129, containerPath: '/dev/dri/by-path/pci-0000:9a:00.0-render'}
        mounts: []
      iaa.intel.com/wq-user-dedicated:
      - id: wq-user-dedicated-wq1.0-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/iax/wq1.0, containerPath: /dev/iax/wq1.0}
        - {hostPath: '/dev/char/235:0', containerPath: '/dev/char/235:0'}
        mounts: []
      - id: wq-user-dedicated-wq1.1-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/iax/wq1.1, containerPath: /dev/iax/wq1.1}
        - {hostPath: '/dev/char/235:1', containerPath: '/dev/char/235:1'}
        mounts: []
      iaa.intel.com/wq-user-shared:
      - id: wq-user-shared-wq1.2-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/iax/wq1.2, containerPath: /dev/iax/wq1.2}
        - {hostPath: '/dev/char/235:2', containerPath: '/dev/char/235:2'}
        mounts: []
      npu.intel.com/accel:
      - id: accel0-0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/accel/accel0, containerPath: /dev/accel/accel0}
        mounts: []
      qat.intel.com/cy:
      - id: 0000:6b:00.1
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/vfio/31, containerPath: /dev/vfio/31}
        - {hostPath: /dev/vfio/vfio, containerPath: /dev/vfio/vfio}
        mounts: []
      - id: 0000:6b:00.2
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/vfio/32, containerPath: /dev/vfio/32}
        - {hostPath: /dev/vfio/vfio, containerPath: /dev/vfio/vfio}
        mounts: []
      qat.intel.com/dc:
      - id: 0000:70:00.1
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/vfio/41, containerPath: /dev/vfio/41}
        - {hostPath: /dev/vfio/vfio, containerPath: /dev/vfio/vfio}
        mounts: []
      - id: 0000:70:00.2
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/vfio/42, containerPath: /dev/vfio/42}
        - {hostPath: /dev/vfio/vfio, containerPath: /dev/vfio/vfio}
        mounts: []
      sgx.intel.com/enclave:
      - id: sgx-enclave-0
        health: Healthy
        numaNodes: []
        nodes:
        - {hostPath: /dev/sgx_enclave, containerPath: /dev/sgx_enclave}
        - {hostPath: /dev/sgx_enclave, containerPath: /dev/sgx/enclave}
        mounts: []
      sgx.intel.com/provision:
      - id: sgx-provision-0
        health: Healthy
        numaNodes: []
        nodes:
        - {hostPath: /dev/sgx_provision, containerPath: /dev/sgx_provision}
        - {hostPath: /dev/sgx_provision, containerPath: /dev/sgx/provision}
        mounts: []
    resourceSlices:
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-sgx.intel.com-0}
      spec:
        driver: sgx.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: sgx-enclave
          attributes:
            type: {string: enclave}
            driver: {string: sgx}
        - name: sgx-provision
          attributes:
            type: {string: provision}
            driver: {string: sgx}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-fpga.intel.com-0}
      spec:
        driver: fpga.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: 0000-3b-00-0
          attributes:
            interfaceId: {string: ce48969398f05f33946d560708be108a}
            afuId: {string: d8424dc4a4a3c413f89e433683f9040b}
            programmable: {bool: true}
            pciId: {string: '0x09c4'}
            resource.kubernetes.io/pciBusID: {string: '0000:3b:00.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:3b'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: 0000-5e-00-0
          attributes:
            interfaceId: {string: ce48969398f05f33946d560708be108a}
            afuId: {string: f7df405cbd7acf7222f144b0b93acd18}
            programmable: {bool: true}
            pciId: {string: '0x09c4'}
            resource.kubernetes.io/pciBusID: {string: '0000:5e:00.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:5e'}
            resource.kubernetes.io/numaNode: {int: 0}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-gpu.intel.com-0}
      spec:
        driver: gpu.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: 0000-29-00-0-0x56c0
          attributes:
            model: {string: Flex 170}
            family: {string: Data Center Flex}
            driver: {string: i915}
            type: {string: gpu}
            pciId: {string: '0x56c0'}
            health: {string: Healthy}
            sriov: {bool: true}
            memorySource: {string: model}
            pciAddress: {string: '0000:29:00.0'}
            pciRoot: {string: '29'}
            copy: {int: 0}
            resource.kubernetes.io/pciBusID: {string: '0000:29:00.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:29'}
            resource.kubernetes.io/numaNode: {int: 0}
          capacity:
            memory: {value: 16Gi}
            millicores: {value: '1000'}
            shares: {value: '1'}
        - name: 0000-9a-00-0-0x56c0
          attributes:
            model: {string: Flex 170}
            family: {string: Data Center Flex}
            driver: {string: i915}
            type: {string: gpu}
            pciId: {string: '0x56c0'}
            health: {string: Healthy}
            sriov: {bool: true}
            memorySource: {string: model}
            pciAddress: {string: '0000:9a:00.0'}
            pciRoot: {string: 9a}
            copy: {int: 0}
            resource.kubernetes.io/pciBusID: {string: '0000:9a:00.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:9a'}
            resource.kubernetes.io/numaNode: {int: 0}
          capacity:
            memory: {value: 16Gi}
            millicores: {value: '1000'}
            shares: {value: '1'}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-qat.intel.com-0}
      spec:
        driver: qat.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: qatvf-0000-6b-00-1
          attributes:
            services: {string: sym;asym}
            sym: {bool: true}
            asym: {bool: true}
            dc: {bool: false}
            dcc: {bool: false}
            decomp: {bool: false}
            pciId: {string: '0x4941'}
            parent: {string: '0000:6b:00.0'}
            resource.kubernetes.io/pciBusID: {string: '0000:6b:00.1'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6b'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: qatvf-0000-6b-00-2
          attributes:
            services: {string: sym;asym}
            sym: {bool: true}
            asym: {bool: true}
            dc: {bool: false}
            dcc: {bool: false}
            decomp: {bool: false}
            pciId: {string: '0x4941'}
            parent: {string: '0000:6b:00.0'}
            resource.kubernetes.io/pciBusID: {string: '0000:6b:00.2'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6b'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: qatvf-0000-70-00-1
          attributes:
            services: {string: dc}
            sym: {bool: false}
            asym: {bool: false}
            dc: {bool: true}
            dcc: {bool: false}
            decomp: {bool: false}
            pciId: {string: '0x4941'}
            parent: {string: '0000:70:00.0'}
            resource.kubernetes.io/pciBusID: {string: '0000:70:00.1'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:70'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: qatvf-0000-70-00-2
          attributes:
            services: {string: dc}
            sym: {bool: false}
            asym: {bool: false}
            dc: {bool: true}
            dcc: {bool: false}
            decomp: {bool: false}
            pciId: {string: '0x4941'}
            parent: {string: '0000:70:00.0'}
            resource.kubernetes.io/pciBusID: {string: '0000:70:00.2'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:70'}
            resource.kubernetes.io/numaNode: {int: 0}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-dsa.intel.com-0}
      spec:
        driver: dsa.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: 0000-6a-01-0-wq0
          attributes:
            mode: {string: dedicated}
            pciId: {string: '0x0b25'}
            resource.kubernetes.io/pciBusID: {string: '0000:6a:01.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6a'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: 0000-6a-01-0-wq1
          attributes:
            mode: {string: dedicated}
            pciId: {string: '0x0b25'}
            resource.kubernetes.io/pciBusID: {string: '0000:6a:01.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6a'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: 0000-6a-01-0-wq2
          attributes:
            mode: {string: shared}
            pciId: {string: '0x0b25'}
            resource.kubernetes.io/pciBusID: {string: '0000:6a:01.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6a'}
            resource.kubernetes.io/numaNode: {int: 0}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-iaa.intel.com-0}
      spec:
        driver: iaa.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: 0000-6a-02-0-wq0
          attributes:
            mode: {string: dedicated}
            pciId: {string: '0x0cfe'}
            resource.kubernetes.io/pciBusID: {string: '0000:6a:02.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6a'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: 0000-6a-02-0-wq1
          attributes:
            mode: {string: dedicated}
            pciId: {string: '0x0cfe'}
            resource.kubernetes.io/pciBusID: {string: '0000:6a:02.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6a'}
            resource.kubernetes.io/numaNode: {int: 0}
        - name: 0000-6a-02-0-wq2
          attributes:
            mode: {string: shared}
            pciId: {string: '0x0cfe'}
            resource.kubernetes.io/pciBusID: {string: '0000:6a:02.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:6a'}
            resource.kubernetes.io/numaNode: {int: 0}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-npu.intel.com-0}
      spec:
        driver: npu.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: 0000-00-0b-0-0x7d1d
          attributes:
            pciId: {string: '0x7d1d'}
            resource.kubernetes.io/pciBusID: {string: '0000:00:0b.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:00'}
            resource.kubernetes.io/numaNode: {int: 0}
doctor everything:
  exit: 0
  json:
    findings: []
top everything:
  exit: 0
  json:
    devices:
    - name: sgx
      family: sgx
      kernelName: sgx_enclave
      address: null
      parent: null
      model: null
      driver: sgx
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: 8589934592
      memoryIsEstimate: true
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:3b:00.0-port0
      family: fpga
      kernelName: dfl-port.0
      address: 0000:3b:00.0
      parent: null
      model: '0x09c4'
      driver: null
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:5e:00.0-port0
      family: fpga
      kernelName: dfl-port.1
      address: 0000:5e:00.0
      parent: null
      model: '0x09c4'
      driver: null
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: '0000:29:00.0'
      family: gpu
      kernelName: card0
      address: '0000:29:00.0'
      parent: null
      model: '0x56c0'
      driver: i915
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:9a:00.0
      family: gpu
      kernelName: card1
      address: 0000:9a:00.0
      parent: null
      model: '0x56c0'
      driver: i915
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6b:00.1
      family: qat
      kernelName: 0000:6b:00.1
      address: 0000:6b:00.1
      parent: 0000:6b:00.0
      model: '0x4941'
      driver: vfio-pci
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6b:00.2
      family: qat
      kernelName: 0000:6b:00.2
      address: 0000:6b:00.2
      parent: 0000:6b:00.0
      model: '0x4941'
      driver: vfio-pci
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:70:00.1
      family: qat
      kernelName: 0000:70:00.1
      address: 0000:70:00.1
      parent: 0000:70:00.0
      model: '0x4941'
      driver: vfio-pci
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:70:00.2
      family: qat
      kernelName: 0000:70:00.2
      address: 0000:70:00.2
      parent: 0000:70:00.0
      model: '0x4941'
      driver: vfio-pci
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6a:01.0-wq0
      family: dsa
      kernelName: wq0.0
      address: 0000:6a:01.0
      parent: null
      model: '0x0b25'
      driver: idxd
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6a:01.0-wq1
      family: dsa
      kernelName: wq0.1
      address: 0000:6a:01.0
      parent: null
      model: '0x0b25'
      driver: idxd
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6a:01.0-wq2
      family: dsa
      kernelName: wq0.2
      address: 0000:6a:01.0
      parent: null
      model: '0x0b25'
      driver: idxd
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6a:02.0-wq0
      family: iaa
      kernelName: wq1.0
      address: 0000:6a:02.0
      parent: null
      model: '0x0cfe'
      driver: idxd
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6a:02.0-wq1
      family: iaa
      kernelName: wq1.1
      address: 0000:6a:02.0
      parent: null
      model: '0x0cfe'
      driver: idxd
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:6a:02.0-wq2
      family: iaa
      kernelName: wq1.2
      address: 0000:6a:02.0
      parent: null
      model: '0x0cfe'
      driver: idxd
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    - name: 0000:00:0b.0
      family: npu
      kernelName: accel0
      address: 0000:00:0b.0
      parent: null
      model: '0x7d1d'
      driver: intel_vpu
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    podsKnown: false
scan fpga-opae:
  exit: 0
  json:
    features:
      flags:
        kernel.loadedmodule:
          elements:
            intel_fpga_afu: {}
            intel_fpga_fme: {}
            intel_fpga_pci: {}
        kernel.enabledmodule:
          elements:
            intel_fpga_afu: {}
            intel_fpga_fme: {}
            intel_fpga_pci: {}
            nvme: {}
      attributes:
        cpu.security:
          elements: {}
        cpu.pstate:
          elements: {}
        cpu.cstate:
          elements: {}
        cpu.topology:
          elements: {hardware_multithreading: 'true', socket_count: '1'}
        cpu.coprocessor:
          elements: {}
        kernel.version:
          elements: {full: 6.8.0-simulated, major: '6', minor: '8', revision: '0'}
        kernel.config:
          elements: {NO_HZ: y, NO_HZ_IDLE: y, X86_SGX: y}
        kernel.selinux:
          elements: {enabled: 'false'}
        kernel.kvm:
          elements: {enabled: 'false'}
        memory.numa:
          elements: {is_numa: 'false', node_count: '1'}
        memory.swap:
          elements: {enabled: 'false'}
        memory.hugepages:
          elements: {enabled: 'false'}
        system.name:
          elements: {nodename: a}
        system.dmiid:
          elements: {product_name: Simulated machine, sys_vendor: Simulated}
        system.osrelease:
          elements: {NAME: Simulated Linux, ID: simulated, VERSION_ID: '1.0', VERSION_ID.major: '1', VERSION_ID.minor: '0'}
        local.label:
          elements: {}
        local.feature:
          elements: {}
      instances:
        memory.nv:
          elements: []
        pci.device:
          elements:
          - attributes: {class: '1200', vendor: '8086', device: 09c4, subsystem_vendor: '8086', subsystem_device: '0000'}
        storage.block:
          elements:
          - attributes: {name: nvme0n1, rotational: '0'}
        usb.device:
          elements: []
    labels: {example.com/lasting-label: 'true', example.com/passing-label: 'true', feature.node.kubernetes.io/cpu-hardware_multithreading: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ: 'true',
      feature.node.kubernetes.io/kernel-config.NO_HZ_IDLE: 'true', feature.node.kubernetes.io/kernel-version.full: 6.8.0-simulated, feature.node.kubernetes.io/kernel-version.major: '6', feature.node.kubernetes.io/kernel-version.minor: '8',
      feature.node.kubernetes.io/kernel-version.revision: '0', feature.node.kubernetes.io/pci-1200_8086.present: 'true', feature.node.kubernetes.io/storage-nonrotationaldisk: 'true', feature.node.kubernetes.io/system-os_release.ID: simulated,
      feature.node.kubernetes.io/system-os_release.VERSION_ID: '1.0', feature.node.kubernetes.io/system-os_release.VERSION_ID.major: '1', feature.node.kubernetes.io/system-os_release.VERSION_ID.minor: '0',
      intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
    annotations: {example.com/lasting-annotation: text, example.com/passing-annotation: text}
    taints:
    - {key: example.com/lasting-taint, value: 'true', effect: PreferNoSchedule}
    - {key: example.com/passing-taint, value: 'true', effect: PreferNoSchedule}
    resources: {example.com/lasting-resource: '6', example.com/passing-resource: '6', fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs: '1'}
    devices:
      fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs:
      - id: intel-fpga-port.0
        health: Healthy
        numaNodes: [0]
        nodes:
        - {hostPath: /dev/intel-fpga-port.0, containerPath: /dev/intel-fpga-port.0}
        mounts: []
    resourceSlices:
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-fpga.intel.com-0}
      spec:
        driver: fpga.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: 0000-af-00-0
          attributes:
            interfaceId: {string: ce48969398f05f33946d560708be108a}
            afuId: {string: d8424dc4a4a3c413f89e433683f9040b}
            programmable: {bool: true}
            pciId: {string: '0x09c4'}
            resource.kubernetes.io/pciBusID: {string: '0000:af:00.0'}
            resource.kubernetes.io/pcieRoot: {string: 'pci0000:af'}
            resource.kubernetes.io/numaNode: {int: 0}
doctor fpga-opae:
  exit: 0
  json:
    findings: []
top fpga-opae:
  exit: 0
  json:
    devices:
    - name: 0000:af:00.0-port0
      family: fpga
      kernelName: intel-fpga-port.0
      address: 0000:af:00.0
      parent: null
      model: '0x09c4'
      driver: null
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: null
      memoryIsEstimate: false
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    podsKnown: false
scan sgx-disabled:
  exit: 0
  json:
    features:
      flags:
        cpu.cpuid:
          elements:
            ADX: {}
            AESNI: {}
            AVX: {}
            AVX2: {}
            AVX512BW: {}
            AVX512CD: {}
            AVX512DQ: {}
            AVX512F: {}
            AVX512VL: {}
            BMI1: {}
            BMI2: {}
            CLMUL: {}
            CMOV: {}
            CMPXCHG8: {}
            CX16: {}
            ERMS: {}
            F16C: {}
            FMA3: {}
            FXSR: {}
            FXSROPT: {}
            LAHF: {}
            LZCNT: {}
            MMX: {}
            MOVBE: {}
            NX: {}
            OSXSAVE: {}
            POPCNT: {}
            RDRAND: {}
            RDSEED: {}
            RDTSCP: {}
            SGX: {}
            SGXLC: {}
            SHA: {}
            SSE: {}
            SSE2: {}
            SSE3: {}
            SSE4: {}
            SSE42: {}
            SSSE3: {}
            SYSCALL: {}
            SYSEE: {}
            VMX: {}
            X86_64_V1: {}
            X86_64_V2: {}
            X86_64_V3: {}
            X86_64_V4: {}
            X87: {}
            XSAVE: {}
        kernel.loadedmodule:
          elements: {}
        kernel.enabledmodule:
          elements:
            nvme: {}
      attributes:
        cpu.cpuid:
          elements: {}
        cpu.model:
          elements: {vendor_id: Intel, family: '6', id: '106', hypervisor: none}
        cpu.rdt:
          elements: {}
        cpu.sst:
          elements: {}
        cpu.security:
          elements: {}
        cpu.pstate:
          elements: {}
        cpu.cstate:
          elements: {}
        cpu.topology:
          elements: {hardware_multithreading: 'true', socket_count: '1'}
        cpu.coprocessor:
          elements: {}
        kernel.version:
          elements: {full: 6.8.0-simulated, major: '6', minor: '8', revision: '0'}
        kernel.config:
          elements: {NO_HZ: y, NO_HZ_IDLE: y, X86_SGX: y}
        kernel.selinux:
          elements: {enabled: 'false'}
        kernel.kvm:
          elements: {enabled: 'false'}
        memory.numa:
          elements: {is_numa: 'false', node_count: '1'}
        memory.swap:
          elements: {enabled: 'false'}
        memory.hugepages:
          elements: {enabled: 'false'}
        system.name:
          elements: {nodename: a}
        system.dmiid:
          elements: {product_name: Simulated machine, sys_vendor: Simulated}
        system.osrelease:
          elements: {NAME: Simulated Linux, ID: simulated, VERSION_ID: '1.0', VERSION_ID.major: '1', VERSION_ID.minor: '0'}
        local.label:
          elements: {}
        local.feature:
          elements: {}
      instances:
        memory.nv:
          elements: []
        storage.block:
          elements:
          - attributes: {name: nvme0n1, rotational: '0'}
        usb.device:
          elements: []
    labels: {example.com/lasting-label: 'true', example.com/passing-label: 'true', feature.node.kubernetes.io/cpu-cpuid.ADX: 'true', feature.node.kubernetes.io/cpu-cpuid.AESNI: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX: 'true',
      feature.node.kubernetes.io/cpu-cpuid.AVX2: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512BW: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512CD: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512DQ: 'true',
      feature.node.kubernetes.io/cpu-cpuid.AVX512F: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512VL: 'true', feature.node.kubernetes.io/cpu-cpuid.CMPXCHG8: 'true', feature.node.kubernetes.io/cpu-cpuid.FMA3: 'true',
      feature.node.kubernetes.io/cpu-cpuid.FXSR: 'true', feature.node.kubernetes.io/cpu-cpuid.FXSROPT: 'true', feature.node.kubernetes.io/cpu-cpuid.LAHF: 'true', feature.node.kubernetes.io/cpu-cpuid.MOVBE: 'true',
      feature.node.kubernetes.io/cpu-cpuid.OSXSAVE: 'true', feature.node.kubernetes.io/cpu-cpuid.SHA: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSCALL: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSEE: 'true',
      feature.node.kubernetes.io/cpu-cpuid.VMX: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V1: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V2: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V3: 'true',
      feature.node.kubernetes.io/cpu-cpuid.X86_64_V4: 'true', feature.node.kubernetes.io/cpu-cpuid.X87: 'true', feature.node.kubernetes.io/cpu-cpuid.XSAVE: 'true', feature.node.kubernetes.io/cpu-hardware_multithreading: 'true',
      feature.node.kubernetes.io/cpu-model.family: '6', feature.node.kubernetes.io/cpu-model.hypervisor: none, feature.node.kubernetes.io/cpu-model.id: '106', feature.node.kubernetes.io/cpu-model.vendor_id: Intel,
      feature.node.kubernetes.io/kernel-config.NO_HZ: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ_IDLE: 'true', feature.node.kubernetes.io/kernel-version.full: 6.8.0-simulated, feature.node.kubernetes.io/kernel-version.major: '6',
      feature.node.kubernetes.io/kernel-version.minor: '8', feature.node.kubernetes.io/kernel-version.revision: '0', feature.node.kubernetes.io/storage-nonrotationaldisk: 'true', feature.node.kubernetes.io/system-os_release.ID: simulated,
      feature.node.kubernetes.io/system-os_release.VERSION_ID: '1.0', feature.node.kubernetes.io/system-os_release.VERSION_ID.major: '1', feature.node.kubernetes.io/system-os_release.VERSION_ID.minor: '0'}
    annotations: {example.com/lasting-annotation: text, example.com/passing-annotation: text}
    taints:
    - {key: example.com/lasting-taint, value: 'true', effect: PreferNoSchedule}
    - {key: example.com/passing-taint, value: 'true', effect: PreferNoSchedule}
    resources: {example.com/lasting-resource: '6', example.com/passing-resource: '6'}
    devices: {}
    resourceSlices: []
doctor sgx-disabled:
  exit: 1
  json:
    findings:
    - {code: sgx-disabled, severity: error, subject: sgx, cause: 'the processor has SGX, but it is switched off in firmware (CPUID lists no EPC section)', fix: 'set Intel SGX to Enabled (not Software Controlled)
        in the firmware (BIOS) settings and reboot; on a Xeon, switch on Total Memory Encryption first'}
top sgx-disabled:
  exit: 0
  json:
    devices: []
    podsKnown: true
scan sgx-legacy:
  exit: 0
  json:
    features:
      flags:
        cpu.cpuid:
          elements:
            ADX: {}
            AESNI: {}
            AVX: {}
            AVX2: {}
            BMI1: {}
            BMI2: {}
            CLMUL: {}
            CMOV: {}
            CMPXCHG8: {}
            CX16: {}
            ERMS: {}
            F16C: {}
            FMA3: {}
            FXSR: {}
            FXSROPT: {}
            LAHF: {}
            LZCNT: {}
            MMX: {}
            MOVBE: {}
            NX: {}
            OSXSAVE: {}
            POPCNT: {}
            RDRAND: {}
            RDSEED: {}
            RDTSCP: {}
            SGX: {}
            SSE: {}
            SSE2: {}
            SSE3: {}
            SSE4: {}
            SSE42: {}
            SSSE3: {}
            SYSCALL: {}
            SYSEE: {}
            VMX: {}
            X86_64_V1: {}
            X86_64_V2: {}
            X86_64_V3: {}
            X87: {}
            XSAVE: {}
        kernel.loadedmodule:
          elements:
            isgx: {}
        kernel.enabledmodule:
          elements:
            isgx: {}
            nvme: {}
      attributes:
        cpu.cpuid:
          elements: {}
        cpu.model:
          elements: {vendor_id: Intel, family: '6', id: '158', hypervisor: none}
        cpu.rdt:
          elements: {}
        cpu.sst:
          elements: {}
        cpu.security:
          elements: {sgx.enabled: 'true', sgx.epc: '98041856'}
        cpu.pstate:
          elements: {}
        cpu.cstate:
          elements: {}
        cpu.topology:
          elements: {hardware_multithreading: 'true', socket_count: '1'}
        cpu.coprocessor:
          elements: {}
        kernel.version:
          elements: {full: 6.8.0-simulated, major: '6', minor: '8', revision: '0'}
        kernel.config:
          elements: {NO_HZ: y, NO_HZ_IDLE: y, X86_SGX: y}
        kernel.selinux:
          elements: {enabled: 'false'}
        kernel.kvm:
          elements: {enabled: 'false'}
        memory.numa:
          elements: {is_numa: 'false', node_count: '1'}
        memory.swap:
          elements: {enabled: 'false'}
        memory.hugepages:
          elements: {enabled: 'false'}
        system.name:
          elements: {nodename: a}
        system.dmiid:
          elements: {product_name: Simulated machine, sys_vendor: Simulated}
        system.osrelease:
          elements: {NAME: Simulated Linux, ID: simulated, VERSION_ID: '1.0', VERSION_ID.major: '1', VERSION_ID.minor: '0'}
        local.label:
          elements: {}
        local.feature:
          elements: {}
      instances:
        memory.nv:
          elements: []
        storage.block:
          elements:
          - attributes: {name: nvme0n1, rotational: '0'}
        usb.device:
          elements: []
    labels: {example.com/lasting-label: 'true', example.com/passing-label: 'true', feature.node.kubernetes.io/cpu-cpuid.ADX: 'true', feature.node.kubernetes.io/cpu-cpuid.AESNI: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX: 'true',
      feature.node.kubernetes.io/cpu-cpuid.AVX2: 'true', feature.node.kubernetes.io/cpu-cpuid.CMPXCHG8: 'true', feature.node.kubernetes.io/cpu-cpuid.FMA3: 'true', feature.node.kubernetes.io/cpu-cpuid.FXSR: 'true',
      feature.node.kubernetes.io/cpu-cpuid.FXSROPT: 'true', feature.node.kubernetes.io/cpu-cpuid.LAHF: 'true', feature.node.kubernetes.io/cpu-cpuid.MOVBE: 'true', feature.node.kubernetes.io/cpu-cpuid.OSXSAVE: 'true',
      feature.node.kubernetes.io/cpu-cpuid.SYSCALL: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSEE: 'true', feature.node.kubernetes.io/cpu-cpuid.VMX: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V1: 'true',
      feature.node.kubernetes.io/cpu-cpuid.X86_64_V2: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V3: 'true', feature.node.kubernetes.io/cpu-cpuid.X87: 'true', feature.node.kubernetes.io/cpu-cpuid.XSAVE: 'true',
      feature.node.kubernetes.io/cpu-hardware_multithreading: 'true', feature.node.kubernetes.io/cpu-model.family: '6', feature.node.kubernetes.io/cpu-model.hypervisor: none, feature.node.kubernetes.io/cpu-model.id: '158',
      feature.node.kubernetes.io/cpu-model.vendor_id: Intel, feature.node.kubernetes.io/cpu-security.sgx.enabled: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ_IDLE: 'true',
      feature.node.kubernetes.io/kernel-version.full: 6.8.0-simulated, feature.node.kubernetes.io/kernel-version.major: '6', feature.node.kubernetes.io/kernel-version.minor: '8', feature.node.kubernetes.io/kernel-version.revision: '0',
      feature.node.kubernetes.io/storage-nonrotationaldisk: 'true', feature.node.kubernetes.io/system-os_release.ID: simulated, feature.node.kubernetes.io/system-os_release.VERSION_ID: '1.0', feature.node.kubernetes.io/system-os_release.VERSION_ID.major: '1',
      feature.node.kubernetes.io/system-os_release.VERSION_ID.minor: '0', intel.feature.node.kubernetes.io/sgx: 'true'}
    annotations: {example.com/lasting-annotation: text, example.com/passing-annotation: text}
    taints:
    - {key: example.com/lasting-taint, value: 'true', effect: PreferNoSchedule}
    - {key: example.com/passing-taint, value: 'true', effect: PreferNoSchedule}
    resources: {example.com/lasting-resource: '6', example.com/passing-resource: '6', sgx.intel.com/enclave: '1', sgx.intel.com/epc: '98041856', sgx.intel.com/provision: '1'}
    devices:
      sgx.intel.com/enclave:
      - id: sgx-enclave-0
        health: Healthy
        numaNodes: []
        nodes:
        - {hostPath: /dev/isgx, containerPath: /dev/isgx}
        mounts: []
      sgx.intel.com/provision:
      - id: sgx-provision-0
        health: Healthy
        numaNodes: []
        nodes:
        - {hostPath: /dev/isgx, containerPath: /dev/isgx}
        mounts: []
    resourceSlices:
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a-sgx.intel.com-0}
      spec:
        driver: sgx.intel.com
        nodeName: a
        pool: {name: a, generation: 1, resourceSliceCount: 1}
        devices:
        - name: sgx-enclave
          attributes:
            type: {string: enclave}
            driver: {string: isgx}
        - name: sgx-provision
          attributes:
            type: {string: provision}
            driver: {string: isgx}
doctor sgx-legacy:
  exit: 0
  json:
    findings: []
top sgx-legacy:
  exit: 0
  json:
    devices:
    - name: sgx
      family: sgx
      kernelName: isgx
      address: null
      parent: null
      model: null
      driver: isgx
      health: Healthy
      reason: null
      cordoned: false
      cordonReason: null
      load: null
      memoryBytes: null
      memoryTotalBytes: 98041856
      memoryIsEstimate: true
      temperatureCelsius: null
      temperatures: {}
      powerWatts: null
      energyJoules: null
      frequencyHertz: null
      queueEntries: null
      errors: {}
      pods: []
    podsKnown: false
provision:
  exit: 0
  json:
    writes:
    - {path: '/sys/bus/pci/devices/0000:6b:00.0/qat/state', value: down}
    - {path: '/sys/bus/pci/devices/0000:6b:00.0/qat/cfg_services', value: dc}
    - {path: '/sys/bus/pci/devices/0000:6b:00.0/sriov_numvfs', value: '2'}
    - {path: '/sys/bus/pci/devices/0000:6b:00.1/driver_override', value: vfio-pci}
    - {path: /sys/bus/pci/drivers/vfio-pci/bind, value: '0000:6b:00.1'}
    - {path: '/sys/bus/pci/devices/0000:6b:00.2/driver_override', value: vfio-pci}
    - {path: /sys/bus/pci/drivers/vfio-pci/bind, value: '0000:6b:00.2'}
    problems: []
sample everything: [dsa.intel.com/wq-user-dedicated, dsa.intel.com/wq-user-shared, fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs, fpga.intel.com/af-ce4.f7d.zkiWk5jwXzOUbVYHCL4QivffQFy9es9yIvFEsLk6zRg,
  gpu.intel.com/i915, iaa.intel.com/wq-user-dedicated, iaa.intel.com/wq-user-shared, npu.intel.com/accel, qat.intel.com/cy, qat.intel.com/dc, sgx.intel.com/enclave, sgx.intel.com/epc, sgx.intel.com/provision]
sample fpga-opae: [fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs]
sample sgx-disabled: []
sample sgx-legacy: [sgx.intel.com/enclave, sgx.intel.com/epc, sgx.intel.com/provision]
sample dsa: [dsa.intel.com/wq-user-dedicated, dsa.intel.com/wq-user-shared]
sample fpga: [fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs, fpga.intel.com/af-ce4.f7d.zkiWk5jwXzOUbVYHCL4QivffQFy9es9yIvFEsLk6zRg]
sample gpu: [gpu.intel.com/i915]
sample iaa: [iaa.intel.com/wq-user-dedicated, iaa.intel.com/wq-user-shared]
sample npu: [npu.intel.com/accel]
sample qat: [qat.intel.com/cy, qat.intel.com/dc]
sample sgx-server: [sgx.intel.com/enclave, sgx.intel.com/epc, sgx.intel.com/provision]
rules check rules.yaml:
  exit: 0
  json:
    rules: 2
    errors: []
    warnings: []
rules eval rules.yaml:
  exit: 0
  json:
    labels: {example.com/lasting-label: 'true', example.com/passing-label: 'true'}
    annotations: {example.com/lasting-annotation: text, example.com/passing-annotation: text}
    taints:
    - {key: example.com/lasting-taint, value: 'true', effect: PreferNoSchedule}
    - {key: example.com/passing-taint, value: 'true', effect: PreferNoSchedule}
    resources: {example.com/lasting-resource: '6', example.com/passing-resource: '6'}
    vars: {}
    errors: []
    explanations:
    - file: rules.yaml
      line: 7
      object: lasting
      rule: lasting
      matched: true
      error: null
      misses: []
    - file: rules.yaml
      line: 21
      object: passing
      rule: passing
      matched: true
      error: null
      misses: []
rules check mistakes.yaml:
  exit: 1
  json:
    rules: 3
    errors:
    - {file: mistakes.yaml, line: 6, object: mistakes, rule: broken, message: 'matchFeatures[0].matchExpressions.major: bad regexp ''('': missing ): ('}
    - {file: mistakes.yaml, line: 11, object: mistakes, rule: suspect, message: 'matchFeatures[0]: unknown feature ''kernel.versoin''; did you mean ''kernel.version''?'}
    warnings: []
rules eval mistakes.yaml:
  exit: 1
  json:
    labels: {}
    annotations: {}
    taints: []
    resources: {}
    vars: {}
    errors:
    - {file: mistakes.yaml, line: 6, object: mistakes, rule: broken, message: 'matchFeatures[0].matchExpressions.major: bad regexp ''('': missing ): ('}
    explanations:
    - file: mistakes.yaml
      line: 6
      object: mistakes
      rule: broken
      matched: false
      error: 'bad regexp ''('': missing ): ('
      misses: []
    - file: mistakes.yaml
      line: 11
      object: mistakes
      rule: suspect
      matched: false
      error: null
      misses:
      - term: matchFeatures[0]
        feature: kernel.versoin
        element: null
        wanted: Exists
        seen: []
        message: the node has no feature kernel.versoin; did you mean 'kernel.version'?
    - file: mistakes.yaml
      line: 16
      object: mistakes
      rule: unmatched
      matched: false
      error: null
      misses:
      - term: matchFeatures[0]
        feature: kernel.version
        element: major
        wanted: Lt [4]
        seen: ['6']
        message: 'kernel.version major: wanted Lt [4], saw ''6'''
