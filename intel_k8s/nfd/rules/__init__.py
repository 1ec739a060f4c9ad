"""Rules that turn a node's features into labels, annotations, taints and resources.

compiler.compile_objects, compile_worker_rules   raw rules -> RuleSet, once per change
engine.evaluate                                  RuleSet + Features -> what matched
outputs.node_outputs                             the same, filtered by a Policy: what a Node gets
conflicts.possible_conflicts                     which rules give one key different values
explain.explain                                  why each rule did not match
files.read_rule_files, preview                   rules from files, as the tools run them
intel.rule_objects                               our own rules for Intel devices
"""
