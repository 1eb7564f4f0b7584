import type { Json, JsonObject } from '../../schemas';
import { TextAround } from '../kit/formats/json-document';
import { OUTPUT_SLOT, SERIALIZED_SLOT } from '../kit/formats/jsonl';
import { asObject } from '../kit/values/json';

// The app refuses a document that lacks any of these keys.

const each = (names: string, value: Json): JsonObject =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

const SELECTIONS = `browserSelections composers cursorCommands cursorRules externalLinks fileSelections folderSelections
  gitPRDiffSelections selectedCommits selectedDocs selectedDocuments selectedImages selectedPullRequests selectedVideos
  selections subagentSelections terminalSelections`;

export const emptyContext = (): JsonObject => ({
  ...each(`extraContext ${SELECTIONS}`, []),
  mentions: {
    ...each(`${SELECTIONS} terminalFiles`, {}),
    ...each('consoleLogs diffHistory gitDiff gitDiffFromBranchToMain ideEditorsState uiElementSelections', []),
  },
});

export const emptyComposer = (): JsonObject => ({
  _v: 17,
  agentBackend: 'cursor-agent',
  unifiedMode: 'agent',
  forceMode: 'edit',
  status: 'completed',
  modelConfig: { modelName: 'default', maxMode: false, selectedModels: [{ modelId: 'default', parameters: [] }] },
  capabilities: [
    { type: 15, data: { bubbleDataMap: '{}' } },
    ...[19, 33, 32, 23, 16, 24, 21].map((type) => ({ type, data: {} })),
  ],
  context: emptyContext(),
  ...each('text richText', ''),
  ...each('activeCustomMode pendingExitedCustomMode', null),
  ...each('activeTabsShouldBeReactive hasChangedContext hasLoaded isAgentic isNAL isQueueExpanded', true),
  ...each(
    `applied applyAgentBackendTypeRestrictions browserChipManuallyDisabled browserChipManuallyEnabled
    canvasPillCollapsed debugModeSuggestionUsed gitHubPromptDismissed hasUnreadMessages isApplyingWorktree
    isBestOfNParent isBestOfNSubcomposer isContinuationInProgress isCreatingWorktree isDraft isFileListExpanded
    isProject isReadingLongFile isSpec isSpecSubagentDone isUndoingWorktree pendingCreateWorktree
    planModeSuggestionUsed worktreeStartedReadOnly`,
    false,
  ),
  ...each('addedFiles removedFiles stopHookLoopCount totalLinesAdded totalLinesRemoved', 0),
  ...each(
    `allAttachedFileCodeChunksUris capabilityContexts generatingBubbleIds newlyCreatedFiles newlyCreatedFolders
    queueItems subComposerIds subagentComposerIds todos trackedGitRepos`,
    [],
  ),
  ...each('codeBlockData conversationMap originalFileStates usageData', {}),
});

const unusedBubbleFields = (): JsonObject => ({
  requestId: '',
  ...each(
    `isAgentic attachedHumanChanges cursorCommandsExplicitlySet existedPreviousTerminalCommand
    existedSubsequentTerminalCommand isRefunded pastChatsExplicitlySet`,
    false,
  ),
  ...each(
    `aiWebSearchResults allThinkingBlocks approximateLintErrors assistantSuggestedDiffs attachedCodeChunks
    attachedFileCodeChunksMetadataOnly attachedFolders attachedFoldersListDirResults attachedFoldersNew capabilities
    capabilityContexts codeBlocks codebaseContextChunks commits consoleLogs contextPieces cursorCommands cursorRules
    deletedFiles diffHistories diffsForCompressingFiles diffsSinceLastApply docsReferences documentationSelections
    editTrailContexts externalLinks fileDiffTrajectories gitDiffs humanChanges images interpreterResults
    knowledgeItems lints mcpDescriptors multiFileLinterErrors notepads pastChats projectLayouts pullRequests
    recentLocationsHistory recentlyViewedFiles relevantFiles suggestedCodeBlocks summarizedComposers supportedTools
    todos toolResults uiElementPicked userResponsesToSuggestedCodeBlocks webReferences workspaceUris`,
    [],
  ),
});

/** Spells bubbles as JSON. Most fields of each are the same, so those are serialized once. */
export function bubbleSpeller(): (fields: JsonObject) => string | TextAround {
  const unused = JSON.stringify(unusedBubbleFields()).slice(1, -1);
  const tokenCount = { inputTokens: 0, outputTokens: 0 };
  return ({ text = '', richText = '', ...others }) => {
    const start = JSON.stringify({ _v: 3, conversationState: '~', unifiedMode: 2, tokenCount, text, richText });
    const spelt = (rest: JsonObject) => `${start.slice(0, -1)},${unused},${JSON.stringify(rest).slice(1)}`;
    const call = asObject(others.toolFormerData);
    if (typeof call.toolCallBinary !== 'string') return spelt(others);
    const around = spelt({ ...others, toolFormerData: { ...call, toolCallBinary: OUTPUT_SLOT } });
    return new TextAround(around.replace(SERIALIZED_SLOT, OUTPUT_SLOT), call.toolCallBinary);
  };
}
