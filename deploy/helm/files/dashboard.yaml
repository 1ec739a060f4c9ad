# Written by `make deploy`.
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: intel-k8s-dashboard
    namespace: '%namespace%'
  data:
    intel-k8s.json: |
      {
        "uid": "intel-k8s-devices",
        "title": "Intel devices",
        "tags": ["intel-k8s"],
        "schemaVersion": 39,
        "time": {"from": "now-1h", "to": "now"},
        "refresh": "1m",
        "templating": {"list": [
          {"name": "datasource", "label": "Data source", "type": "datasource", "query": "prometheus"},
          {"name": "instance", "label": "Node", "type": "query", "datasource": {"type": "prometheus", "uid": "${datasource}"}, "query": "label_values(intel_k8s_device_info, instance)", "refresh": 2, "multi": true, "includeAll": true, "allValue": ".*"}
        ]},
        "panels": [
          {
            "type": "stat",
            "title": "Devices",
            "description": "Cards, functions, queues and regions on offer.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "none", "min": 0}},
            "targets": [{"refId": "A", "expr": "count(intel_k8s_device_info{instance=~\"$instance\"})", "instant": true}],
            "id": 1,
            "gridPos": {"x": 0, "y": 0, "w": 6, "h": 4}
          },
          {
            "type": "stat",
            "title": "In use",
            "description": "Devices that a pod holds.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "none", "min": 0}},
            "targets": [{"refId": "A", "expr": "count(count by (instance, family, device) (intel_k8s_device_holder_info{instance=~\"$instance\"})) or vector(0)", "instant": true}],
            "id": 2,
            "gridPos": {"x": 6, "y": 0, "w": 6, "h": 4}
          },
          {
            "type": "stat",
            "title": "Unhealthy",
            "description": "`intel-k8s top node` gives the reasons.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "none", "min": 0, "thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}},
            "targets": [{"refId": "A", "expr": "sum(1 - intel_k8s_device_healthy{instance=~\"$instance\"})", "instant": true}],
            "id": 3,
            "gridPos": {"x": 12, "y": 0, "w": 6, "h": 4}
          },
          {
            "type": "stat",
            "title": "Cordoned",
            "description": "Devices that were taken out of service.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "none", "min": 0}},
            "targets": [{"refId": "A", "expr": "sum(intel_k8s_device_cordoned{instance=~\"$instance\"})", "instant": true}],
            "id": 4,
            "gridPos": {"x": 18, "y": 0, "w": 6, "h": 4}
          },
          {
            "type": "timeseries",
            "title": "Load",
            "description": "Without usageByPod, a GPU's load is the share of time that it was awake.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "percentunit", "min": 0, "max": 1}},
            "targets": [{"refId": "A", "expr": "intel_k8s_device_load_ratio{instance=~\"$instance\"}", "legendFormat": "{{instance}} {{device}}"}],
            "id": 5,
            "gridPos": {"x": 0, "y": 4, "w": 12, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Load by pod",
            "description": "Needs monitoring.usageByPod. 100% is one whole device.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "percentunit", "min": 0}},
            "targets": [{"refId": "A", "expr": "sum by (namespace, pod) (intel_k8s_container_device_load_ratio{instance=~\"$instance\"})", "legendFormat": "{{namespace}}/{{pod}}"}],
            "id": 6,
            "gridPos": {"x": 12, "y": 4, "w": 12, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Memory",
            "description": "The devices' memory that is in use.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "bytes", "min": 0}},
            "targets": [{"refId": "A", "expr": "intel_k8s_device_memory_used_bytes{instance=~\"$instance\"}", "legendFormat": "{{instance}} {{device}}"}],
            "id": 7,
            "gridPos": {"x": 0, "y": 12, "w": 12, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Memory by pod",
            "description": "Needs monitoring.usageByPod.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "bytes", "min": 0}},
            "targets": [{"refId": "A", "expr": "sum by (namespace, pod) (intel_k8s_container_device_memory_used_bytes{instance=~\"$instance\"})", "legendFormat": "{{namespace}}/{{pod}}"}],
            "id": 8,
            "gridPos": {"x": 12, "y": 12, "w": 12, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Temperature",
            "description": "Each device's hottest sensor. A sleeping card has no reading.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "celsius", "min": 0}},
            "targets": [{"refId": "A", "expr": "max by (instance, device) (intel_k8s_device_temperature_celsius{instance=~\"$instance\"})", "legendFormat": "{{instance}} {{device}}"}],
            "id": 9,
            "gridPos": {"x": 0, "y": 20, "w": 8, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Power",
            "description": "From each card's energy counter.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "watt", "min": 0}},
            "targets": [{"refId": "A", "expr": "rate(intel_k8s_device_energy_joules_total{instance=~\"$instance\"}[$__rate_interval])", "legendFormat": "{{instance}} {{device}}"}],
            "id": 10,
            "gridPos": {"x": 8, "y": 20, "w": 8, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Clock",
            "description": "0 while a device is idle.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "hertz", "min": 0}},
            "targets": [{"refId": "A", "expr": "intel_k8s_device_frequency_hertz{instance=~\"$instance\"}", "legendFormat": "{{instance}} {{device}}"}],
            "id": 11,
            "gridPos": {"x": 16, "y": 20, "w": 8, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Errors",
            "description": "In the last hour.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "none", "min": 0}},
            "targets": [{"refId": "A", "expr": "sum by (instance, device, severity) (increase(intel_k8s_device_errors_total{instance=~\"$instance\"}[1h]))", "legendFormat": "{{instance}} {{device}} {{severity}}"}],
            "id": 12,
            "gridPos": {"x": 0, "y": 28, "w": 12, "h": 8}
          },
          {
            "type": "timeseries",
            "title": "Estimated EPC by pod",
            "description": "The size of the pod's enclaves, which is an upper bound. Needs monitoring.usageByPod.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "bytes", "min": 0}},
            "targets": [{"refId": "A", "expr": "sum by (namespace, pod) (intel_k8s_container_epc_estimated_bytes{instance=~\"$instance\"})", "legendFormat": "{{namespace}}/{{pod}}"}],
            "id": 13,
            "gridPos": {"x": 12, "y": 28, "w": 12, "h": 8}
          },
          {
            "type": "table",
            "title": "Who holds what",
            "description": "From the kubelet.",
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "fieldConfig": {"defaults": {"unit": "none", "min": 0}},
            "targets": [{"refId": "A", "expr": "max by (instance, family, device, namespace, pod, container) (intel_k8s_device_holder_info{instance=~\"$instance\"})", "instant": true, "format": "table"}],
            "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true, "Value": true}}}],
            "id": 14,
            "gridPos": {"x": 0, "y": 36, "w": 24, "h": 8}
          }
        ]
      }
