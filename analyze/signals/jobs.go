package signals

import "codex-assay/analyze/jobs"

var jobMap = []string{"cli_agent_jobs"}

var jobSignals = []Signal{
	jobCount(jobs.CountSignal, "CLI agent jobs that a manifest, a terminal result or a wakeup flag names."),
	jobCount(jobs.Satisfied.Signal(), "Jobs that succeeded, left their outputs and woke the orchestrator if asked to."),
	jobCount(jobs.Missing.Signal(), "Jobs that lack a manifest, a result, an output, a wake-up or a verdict.", jobs.Missing.Code()),
	jobCount(jobs.Invalid.Signal(), "Jobs whose files break the protocol, or contradict each other or their outputs.", jobs.Invalid.Code()),
	jobCount(jobs.Failed.Signal(), "Jobs that ended in failure, or were not confined to paper trading.", jobs.Failed.Code()),
}

func jobCount(name, definition string, findings ...string) Signal {
	return Signal{Name: name, Unit: "count", Definition: definition, Scope: Batch, Map: jobMap, Findings: findings}
}
