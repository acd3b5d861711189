// What the model of a forked session is told.
import type { Checkpoint, Restored } from '../core/wire.js'
import type { NoticeSource } from '../host/forks.js'
import { turnAndStep, section, shown } from './text.js'

export const NOTICE_KIND = 'dsh-checkpoint-rewind'

export interface Rewound {
  guard: string | null
  workspace?: Restored
  /** Only some of the files were restored. */
  isSelective?: boolean
}

export function noticeOf(
  record: Checkpoint,
  root: string,
  otherRoots: string[],
  { guard, workspace, isSelective }: Rewound,
): [NoticeSource, string] {
  const lines = [
    `The user rewound to checkpoint ${record.id} (${turnAndStep(record)}). This session holds the turns that had ended by then.`,
    workspace && !isSelective
      ? `The workspace was restored from that checkpoint: ${workspace.restored} file(s) were written.`
      : `The workspace was ${workspace ? 'only partly' : 'not'} restored, so its files may hold changes that this conversation does not show.`,
    ...section(
      `That is the folder ${shown(root)} alone. These were left as they are, and may hold changes that this conversation does not show`,
      otherRoots,
    ),
    ...section('Files that were restored', workspace?.paths ?? []),
    ...section('Files newer than the checkpoint were kept', workspace?.kept ?? []),
    ...section('Files that were moved out of the workspace', workspace?.setAside ?? []),
    ...(guard
      ? [
          `The state before the rewind is kept as guard checkpoint ${guard}; the user can return to it with /rewind undo.`,
        ]
      : []),
    'Earlier tool results may be stale: read a file again before you rely on it.',
  ]
  return [{ kind: NOTICE_KIND, summary: 'rewind', root, ...(guard && { guard }) }, lines.join('\n')]
}
