# Wrong results that later releases correct: a regexp for the test's line, and why it was wrong.
'features > (instances > (network\.\w+|pci\.device|storage\.block)|attributes > (system\.dmiid|cpu\.(cstate|sgx|se))): is gone':
  NFD omits these features where there is nothing to read them from, and 0.1.0 published them empty
