package appserver

import (
	"strings"

	"codex-assay/loaders/protocol"
)

// isKnown reports whether a method that we do not read is one that we know to say nothing that we measure.
func isKnown(method string) bool {
	family, rest, _ := strings.Cut(method, "/")
	if family == "thread" {
		second, _, _ := strings.Cut(rest, "/")
		return ignoredOfThread[second] || newNotice(method) != nil
	}
	return strings.HasSuffix(method, "elta") || strings.HasSuffix(method, "/requestApproval") ||
		ignoredMethods[method] || ignoredFamilies[family] || newNotice(method) != nil
}

// Work is reported under thread/, turn/ and item/, so only those are listed one by one.
var (
	ignoredMethods = protocol.SetOf(`item/autoApprovalReview/started item/commandExecution/terminalInteraction
		item/fileChange/patchUpdated item/mcpToolCall/progress item/reasoning/summaryPartAdded item/tool/call
		item/tool/requestUserInput turn/diff/updated turn/interrupt turn/moderationMetadata turn/plan/updated
		turn/settings/update turn/steer`)
	ignoredOfThread = protocol.SetOf(`approveGuardianDeniedAction archive archived attachment attachmentOwner backgroundTerminals
		closed compact decrement_elicitation delete deleted environment goal guardianReview increment_elicitation inject_items
		items list loaded memory memoryMode metadata name prediction prepareApprovedPlan project queue read readState realtime
		revert rollback sample search searchOccurrences section settings shellCommand status timeline turns unarchive
		unarchived unsubscribe`)
	ignoredFamilies = protocol.SetOf(`account accountSession app applyPatchApproval attestation autoApprovalReview collaborationMode
		command config configRequirements configWarning deprecationNotice environment error execCommandApproval
		experimentalFeature externalAgentConfig feedback fs fuzzyFileSearch guardianWarning hook hooks initialize initialized
		marketplace mcpServer mcpServerStatus memory mock model modelProvider permissionProfile plugin process project
		rawResponse rawResponseItem remoteControl review rollout server serverRequest sessionConfigured skills threadSection
		userVerification warning windows windowsSandbox`)
)
