<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="codex-assay" tests="8" failures="1" errors="0">
    <testcase name="inputs-whole" classname="codex-assay" file="runs/patches/rollout-2027-01-02T17-05-29-01a2d75d-0d83-7e43-869e-60430e38914b.jsonl" line="1">
      <system-out>unread_inputs is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
    <testcase name="usage-reconciles" classname="codex-assay" file="runs/patches/rollout-2027-01-02T17-05-29-01a2d75d-0d83-7e43-869e-60430e38914b.jsonl" line="1">
      <system-out>unreconciled_totals is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
    <testcase name="router-floor" classname="codex-assay" file="router/user-action.full.json" line="1">
      <failure type="failed" message="min_payload_shrinkage_ratio is 0.83, below the minimum of 0.85">router/user-action.full.json:1&#xA;</failure>
      <system-out>min_payload_shrinkage_ratio is 0.83 (observed); bound: ≥ 0.85</system-out>
    </testcase>
    <testcase name="router-clarity" classname="codex-assay" file="router/advancement.full.json" line="1">
      <system-out>action_clarity_failures is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
    <testcase name="router-boundary" classname="codex-assay" file="router/advancement.full.json" line="1">
      <system-out>boundary_failures is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
    <testcase name="router-hot-path" classname="codex-assay" file="router/advancement.full.json" line="1">
      <system-out>hot_path_llm_calls is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
    <testcase name="router-consistent" classname="codex-assay" file="router/advancement.full.json" line="1">
      <system-out>payload_contradictions is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
    <testcase name="envelope-budget" classname="codex-assay" file="router/advancement.full.json" line="1">
      <system-out>envelopes_over_budget is 0 (observed); bound: ≤ 0</system-out>
    </testcase>
  </testsuite>
</testsuites>
