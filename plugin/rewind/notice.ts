// What the model is told of a rewind.
import type { Checkpoint, Restored } from '../core/wire.js'
import type { NoticeSource } from '../host/forks.js'
import { turnAndStep, section, shown } from './text.js'
import type { Context } from '@deepseek-ai/cordis'
import { createUserMessage, type MessageSource } from '@deepseek-ai/dsh-llm'
import type { Checkpointers } from './checkpointers.js'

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

const RESTORE_KIND = 'dsh-retake-restore'
const CHANGE_WORDS = { added: 'is back', removed: 'is gone', changed: 'changed' }

/** A conversation that goes on after a restore of its files, from a command or a terminal, no longer describes them. */
export function tellModelOfRestores(ctx: Context, checkpointers: Checkpointers): void {
  ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    const folders = checkpointers.of(agent.session)
    if (decision.kind !== 'enter' || folders?.home.session !== agent.session) return decision
    const lines: string[] = []
    for (const checkpointer of folders.open) {
      const changes = await checkpointer.takeUntoldRestores(step === 1)
      const where = checkpointer === folders.home ? '' : ` in ${shown(checkpointer.root)}`
      const names = changes.map(({ path, status }) => `${path} (${CHANGE_WORDS[status]})`)
      lines.push(
        ...section(
          `The user took changes back${where}, so these files differ from what this conversation shows`,
          names,
        ),
      )
    }
    if (lines.length === 0) return decision
    const notice = createUserMessage({
      content: [
        {
          type: 'text',
          text: [...lines, 'Read a file again before you rely on it, and redo nothing unasked.'].join('\n'),
        },
      ],
      source: { kind: RESTORE_KIND, form: 'notice', summary: 'files restored' } as unknown as MessageSource,
    })
    return { ...decision, messages: [notice, ...decision.messages] }
  })
}
