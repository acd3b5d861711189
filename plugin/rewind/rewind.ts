// A rewind: ask, then guard, then the files and a fork, or else the settings.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { GuardOptions, Restored, Skipped } from '../core/wire.js'
import { describeError, isCodedError, isMissing } from '../core/errors.js'
import { directoryOf } from '../host/directory.js'
import { addNotice, forkAgent, retitle } from '../host/forks.js'
import { hasRunningJob } from '../host/jobs.js'
import { configAt, configChanges } from './config.js'
import { configImpact, obstacleSection, recordSummary, sessionImpact, workspaceImpact } from './impact.js'
import { ask, failure, success, type Invocation, type Outcome } from './invocation.js'
import { noticeOf, type Rewound } from './notice.js'
import { CONFIG_REWIND, type Plan } from './plans.js'
import { section, shortId, shown, skippedSection, withReason } from './text.js'

const QUESTIONS = {
  all: ['Rewind to this checkpoint?', 'Restore'],
  workspace: ['Restore the files of this checkpoint?', 'Restore files'],
  session: ['Start a new session from this checkpoint?', 'Replay session'],
  config: ['Restore the config of this checkpoint?', 'Restore config'],
} as const

const UNCHANGED = 'Nothing was changed.'

function summaryOf({ checkpointer, elsewhere }: Invocation, { record, caveat, workspace }: Plan): string[] {
  const others = workspace ? elsewhere.map(({ root }) => root) : []
  return [
    ...recordSummary(record),
    ...(caveat ? [`WARNING: ${caveat}`] : []),
    ...section(
      `WARNING: this restores ${shown(checkpointer.root)} alone; the session has other checkpoints for`,
      others,
    ),
  ]
}

export async function preview(invocation: Invocation, plan: Plan): Promise<Outcome> {
  const { checkpointer, signal } = invocation
  const { record, workspace = {} } = plan
  const impact = await checkpointer.store.call('preview', { id: record.id, selection: workspace }, { signal })
  const [first, ...summary] = summaryOf(invocation, plan)
  return success(`preview of ${first}`, ...summary, ...workspaceImpact(impact, workspace.exact === true))
}

export async function rewind(invocation: Invocation, plan: Plan): Promise<Outcome> {
  // The question may stay open while other sessions capture and prune.
  const unpin = await invocation.checkpointer.store.pin(plan.record.id, { signal: invocation.signal })
  try {
    return await new Rewind(invocation, plan).run()
  } finally {
    unpin()
  }
}

const detailsOf = <T>(error: unknown): Partial<T> =>
  (isCodedError(error) && (error.details as Partial<T> | undefined)) || {}

class Rewind {
  private readonly invocation: Invocation
  private readonly plan: Plan
  private readonly done: Rewound = { guard: null }
  private readonly lines: string[] = []
  private isPartial = false

  constructor(invocation: Invocation, plan: Plan) {
    this.invocation = invocation
    this.plan = plan
  }

  async run(): Promise<Outcome> {
    const { scope, workspace, fork, record } = this.plan
    const stopped = (await this.confirm()) ?? (await (workspace ? this.restoreFiles() : this.guardOnly()))
    if (stopped) return stopped
    if (scope === 'config') await this.restoreConfig()
    if (fork) await this.fork()
    // The browser shows only the start of the first line until the row is opened.
    const restored = `restored checkpoint #${shortId(record.id)}`
    if (this.isPartial) return this.end(failure, `only partly ${restored}`, ...this.lines)
    return this.end(success, fork ? `${restored}; open the new session to go on` : restored, ...this.lines)
  }

  private async confirm(): Promise<Outcome | undefined> {
    const { ctx, checkpointer, settings, signal } = this.invocation
    const { record, scope, workspace, fork } = this.plan
    const lines = summaryOf(this.invocation, this.plan)
    if (workspace) {
      try {
        const { files, exact = false, recover } = workspace
        const impact = await checkpointer.store.call(
          'preview',
          { id: record.id, selection: { files, exact } },
          { signal },
        )
        if (!exact && !recover && impact.obstacles.length > 0)
          return this.end(failure, ...obstacleSection(impact.obstacles), UNCHANGED)
        lines.push(...workspaceImpact({ ...impact, interrupted: recover ? undefined : impact.interrupted }, exact))
      } catch (error) {
        const isUnknownPath = isMissing(error, 'path')
        if (isUnknownPath) return this.end(failure, shown(describeError(error)), UNCHANGED)
        lines.push(`workspace: the preview failed (${shown(describeError(error))})`)
      }
      if (workspace.recover === 'undo') lines.push('files that the interrupted restore created would be set aside')
      const worksHere = (session: Agent['session']): boolean =>
        [session.header.cwd, directoryOf(ctx, session)].includes(checkpointer.root)
      const agents =
        ctx
          .get('agents')
          ?.list()
          .filter(({ session }) => worksHere(session)) ?? []
      if (agents.some(({ status }) => status === 'running'))
        lines.push('WARNING: an agent is still working in this workspace, and may change the files again')
      if (agents.some(agent => hasRunningJob(ctx, agent)))
        lines.push('WARNING: a background job is still running in this workspace, and may change the files again')
    }
    if (scope === 'config') lines.push(...configImpact(record, settings.current))
    if (fork) lines.push(sessionImpact(record))
    if (settings.current.preRewindCheckpoint === 'off')
      lines.push('WARNING: preRewindCheckpoint is off, so this cannot be undone')
    const [question, approveLabel] = QUESTIONS[scope]
    return this.refusal(question, approveLabel, lines)
  }

  private async refusal(question: string, approveLabel: string, lines: string[]): Promise<Outcome | undefined> {
    const verdict = await ask(this.invocation, question, approveLabel, lines)
    return verdict.allowed ? undefined : this.end(failure, `cancelled: ${shown(verdict.reason)}. ${UNCHANGED}`)
  }

  /** The engine takes the guard. `unprotected` are the files that the user agreed to overwrite without one. */
  private async restoreFiles(unprotected: string[] = []): Promise<Outcome | undefined> {
    const { settings } = this.invocation
    try {
      this.report(await this.invocation.checkpointer.enqueue(() => this.writeFiles(unprotected)))
      return undefined
    } catch (error) {
      const details = detailsOf<{ unprotected: Skipped[]; guard: string; interrupted: boolean }>(error)
      const atRisk = details.unprotected ?? []
      const names = section(
        `no guard can hold ${atRisk.length} file(s), so undo will not bring them back; they would be moved to the store's folder`,
        atRisk.map(withReason),
      )
      if (settings.current.preRewindCheckpoint === 'warn' && atRisk.some(({ path }) => !unprotected.includes(path))) {
        const refused = await this.refusal(
          'Overwrite these files without a guard?',
          QUESTIONS[this.plan.scope][1],
          names,
        )
        return refused ?? this.restoreFiles([...unprotected, ...atRisk.map(({ path }) => path)])
      }
      this.done.guard = details.guard ?? null
      const state = details.interrupted
        ? 'Some files were written, and the session was not touched. Run "/rewind finish" to try the rest.'
        : UNCHANGED
      return this.end(
        failure,
        `failed to restore checkpoint #${shortId(this.plan.record.id)} (${shown(describeError(error))})`,
        ...names,
        state,
      )
    }
  }

  private async writeFiles(unprotected: string[]): Promise<Restored> {
    const { checkpointer, checkpointers, settings, signal } = this.invocation
    const { files, exact, recover } = this.plan.workspace!
    const label = checkpointer.label('guard', 'rewind')
    const options: GuardOptions = {
      guard: settings.current.preRewindCheckpoint,
      unprotected,
      label,
      liveSessions: checkpointers.liveSessions(),
    }
    // Once begun, the restore is not cancelled: a closed browser tab must not leave the files half restored.
    signal.throwIfAborted()
    const { store } = checkpointer
    // Even one that fails may have written files.
    checkpointer.startAfresh()
    const restored = await (recover
      ? store.call('recover', { how: recover, options })
      : store.call('restore', { id: this.plan.record.id, selection: { files, exact }, options }))
    if (restored.guard) await checkpointer.restoredUnder(restored.guard)
    return restored
  }

  private report(restored: Restored): void {
    const { kept, setAside, setAsideDir, warnings } = restored
    const mode = this.plan.workspace?.exact ? 'exact' : 'restore'
    this.done.guard = restored.guard
    this.done.workspace = restored
    this.isPartial = restored.skipped.some(({ reason }) => reason === 'in-use' || reason === 'evicted')
    this.done.isSelective = this.isPartial || this.plan.workspace?.files !== undefined
    this.lines.push(
      `workspace: restored ${restored.restored} file(s) (mode ${mode}, provider ${this.plan.record.provider})`,
      ...section(`${kept.length} newer file(s) were kept`, kept),
      ...section(`${setAside.length} path(s) were moved to ${shown(setAsideDir ?? '')}`, setAside),
      ...skippedSection(restored.skipped, restored.gone),
      ...warnings.map(({ code, message }) => `warning: ${code}: ${shown(message)}`),
    )
  }

  /** No file is written, but the guard still keeps the config and the place in the session. */
  private async guardOnly(): Promise<Outcome | undefined> {
    const { checkpointer, settings, signal } = this.invocation
    const { preRewindCheckpoint } = settings.current
    if (preRewindCheckpoint === 'off') return undefined
    try {
      this.done.guard = await checkpointer.captureGuard(this.plan.scope === 'config' ? CONFIG_REWIND : 'rewind', signal)
    } catch (error) {
      const problem = `the guard checkpoint could not be taken (${shown(describeError(error))})`
      if (preRewindCheckpoint === 'require' || signal.aborted) return this.end(failure, `${problem}. ${UNCHANGED}`)
      this.lines.push(`warning: ${problem}`)
    }
    return undefined
  }

  private async restoreConfig(): Promise<void> {
    const { settings } = this.invocation
    const next = configAt(this.plan.record, settings.current)
    const changes = configChanges(settings.current, next)
    if (changes.length === 0) return void this.lines.push('config: unchanged')
    try {
      const { durable } = await settings.replace(next)
      this.lines.push(
        ...section(
          `config: restored ${durable ? 'and persisted' : 'in memory only, as this host keeps no settings for it'}`,
          changes,
        ),
      )
    } catch (error) {
      this.phaseFailed('config', error)
    }
  }

  private async fork(): Promise<void> {
    const { ctx, agent } = this.invocation
    const { record } = this.plan
    try {
      const child = await forkAgent(ctx, agent, { boundary: record.sessionBoundary, seq: record.seq ?? 0 })
      this.lines.push(`session: replayed as child session ${child.id} (this session keeps its history)`)
      const directory = directoryOf(ctx, child.session)
      if (directory && directory !== child.session.header.cwd) this.lines.push(`  it works in ${shown(directory)}`)
      await this.introduce(child)
    } catch (error) {
      this.phaseFailed('session', error)
    }
  }

  /** A notice for the model and a title for the user. The child is usable without them. */
  private async introduce(child: Agent): Promise<void> {
    const { ctx, agent, checkpointer, elsewhere } = this.invocation
    const { record } = this.plan
    try {
      await addNotice(
        ctx,
        child,
        ...noticeOf(
          record,
          checkpointer.root,
          elsewhere.map(({ root }) => root),
          this.done,
        ),
      )
      retitle(
        ctx,
        child.session,
        agent.session,
        title => `Rewound #${shortId(record.id)}: ${title.replace(/^Rewound #\w+: /, '')}`,
      )
    } catch (error) {
      this.lines.push(
        `warning: the new session may lack its title, or its model's notice of the rewind (${shown(describeError(error))})`,
      )
    }
  }

  private phaseFailed(phase: 'config' | 'session', error: unknown): void {
    this.isPartial = true
    this.lines.push(`${phase}: failed (${shown(describeError(error))})`)
  }

  private end(outcome: (...lines: string[]) => Outcome, ...lines: string[]): Outcome {
    const { guard } = this.done
    // What replaced an obstacle is an obstacle on the way back.
    const flag = this.plan.workspace?.exact ? ' --exact' : ''
    const command = this.plan.scope === 'config' ? '/rewind config' : '/rewind'
    if (guard)
      lines.push(
        `rewind guard: ${guard} (run "${command} ${shortId(guard)}${flag}" or "/rewind undo${flag}" to undo this rewind)`,
      )
    return outcome(...lines)
  }
}
