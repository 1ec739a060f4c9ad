import sys

from intel_k8s.cli.main import main

sys.exit(main())
