package router

// Subject says what was decided for which goal. A decision and its envelope both hold it.
type Subject struct {
	Goal            string `json:"goal_id"`
	Verdict         string `json:"decision"`
	ShouldRun       *bool  `json:"should_run"`
	EffectiveAction string `json:"effective_action"`
	State           string `json:"state"`
	ActionRequired  *bool  `json:"action_required"`
	OpenCount       *int   `json:"open_count"`
}

// Decision is the output of `quota should-run`, as far as its packet can be checked against it.
type Decision struct {
	Subject
	Packet      *RecordedPacket `json:"protocol_action_packet"`
	Interaction struct {
		User  UserChannel  `json:"user_channel"`
		Agent AgentChannel `json:"agent_channel"`
	} `json:"interaction_contract"`
	WorkLane   WorkLane   `json:"work_lane_contract"`
	Automation Automation `json:"automation_liveness"`
	Scheduler  Scheduler  `json:"scheduler_hint"`
}

// RecordedPacket is a packet before it is parsed.
type RecordedPacket struct {
	Summary string `json:"summary"`
}

// UserChannel is what is asked of the user.
type UserChannel struct {
	ActionRequired *bool    `json:"action_required"`
	Actions        []string `json:"actions"`
}

// AgentChannel is what is asked of the agent.
type AgentChannel struct {
	PrimaryAction string `json:"primary_action"`
	MustAttempt   *bool  `json:"must_attempt"`
	QuietNoop     *bool  `json:"quiet_noop_allowed"`
}

// WorkLane is the kind of work that is due.
type WorkLane struct {
	Lane       string `json:"lane"`
	Obligation string `json:"obligation"`
}

// Automation says whether the heartbeat goes on.
type Automation struct {
	Action       string `json:"automation_action"`
	PauseAllowed *bool  `json:"pause_allowed"`
}

// Scheduler says when the next heartbeat is due.
type Scheduler struct {
	Action string `json:"action"`
}

// Contract returns the packet fields that the rest of the decision states. Older decisions state fewer.
func (d *Decision) Contract() Packet {
	return contract(d.Interaction.User, d.Interaction.Agent, d.WorkLane, d.Automation, d.Scheduler)
}

func contract(user UserChannel, agent AgentChannel, lane WorkLane, automation Automation, scheduler Scheduler) Packet {
	packet := Packet{
		UserRequired:    flag(user.ActionRequired),
		AgentRequired:   flag(agent.MustAttempt),
		QuietNoop:       flag(agent.QuietNoop),
		Lane:            lane.Lane,
		AutomationField: automation.Action,
		SchedulerField:  scheduler.Action,
	}
	if flag(automation.PauseAllowed) == "false" {
		packet[PauseAllowed] = "false"
	}
	return packet
}

func flag(value *bool) string {
	switch {
	case value == nil:
		return ""
	case *value:
		return "true"
	default:
		return "false"
	}
}
