server:
  # These ask for resources, a capability that Tracegate does not declare.
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints
  # These need the suite's fixture tool test_missing_capability. No Tracegate tool needs a client capability.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # This needs the fixture tool test_streaming_elicitation. Tracegate never elicits.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  # This needs the fixture tool test_logging_tool. Tracegate sends no log notifications.
  - server-stateless:sep-2575-server-no-log-without-loglevel
