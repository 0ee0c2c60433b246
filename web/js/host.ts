// Everything that `web/src/host.rs` imports.

export { countAccountIds } from "./accounts.ts";
export { copyText, download, focusSoon, hasSelection, replaceFragment, scrollToCurrent, watchUndo } from "./browser.ts";
export { drawCluster, saveCluster } from "./cluster/picture.ts";
export { listDrafts, loadDraft, newDraftId, ownsDraft, saveDraft, swapDraft } from "./drafts.ts";
export { Editor } from "./editor/deferred.ts";
export { ask, forget } from "./engine/engine.ts";
export { chooseFiles } from "./files.ts";
export { decodeLink, encodeLink } from "./link.ts";
export { watchZone } from "./zones.ts";
