// A rewind: ask, then guard, then the files and a fork, or else the settings.
import type { Agent } from '@deepseek-ai/dsh-agent'
import { callText } from '../core/call.js'
import { describeError, isMissing } from '../core/errors.js'
import type { FileChange, Question } from '../core/wire.js'
import { directoryOf } from '../host/directory.js'
import { addNotice, forkAgent, retitle } from '../host/forks.js'
import { configAt, configChanges } from './config.js'
import { changeFiles, hostWarnings, linesOf } from './files.js'
import { ask, failure, spelled, success, type Invocation, type Outcome } from './invocation.js'
import { noticeOf, type Rewound } from './notice.js'
import { CONFIG_REWIND, type Plan } from './plans.js'
import { promptAfter, viewpointOf } from './position.js'
import { section, shortId, shown } from './text.js'

function fileChangeOf({ checkpointer }: Invocation, { record, workspace = {} }: Plan): FileChange {
  const { recover, ...selection } = workspace
  if (recover) return { recover }
  return { restore: { id: record.id, selection: { ...selection, viewpoint: viewpointOf(checkpointer.session) } } }
}

function questionOf(invocation: Invocation, plan: Plan): Promise<Question> {
  const { checkpointer, reader, signal } = invocation
  return checkpointer.store.call('question', { change: fileChangeOf(invocation, plan), reader }, { signal })
}

function warningsOf(invocation: Invocation, { record, caveat, workspace }: Plan): string[] {
  const { say } = invocation
  const warnings = caveat ? [say[caveat]] : []
  if (!workspace) return warnings
  if (record.legacy && record.provider === 'git') warnings.push(say.trackedOnly)
  return [...warnings, ...hostWarnings(invocation)]
}

export async function preview(invocation: Invocation, plan: Plan): Promise<Outcome> {
  const { details } = await questionOf(invocation, plan)
  const checkpoint = callText('describeCheckpoint', [plan.record, invocation.reader])
  return success(invocation.say.previewOf(checkpoint), ...warningsOf(invocation, plan), details)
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

class Rewind {
  private readonly invocation: Invocation
  private plan: Plan
  private readonly done: Rewound = { guard: null }
  private readonly lines: string[] = []
  private hasPhaseFailed = false

  constructor(invocation: Invocation, plan: Plan) {
    this.invocation = invocation
    this.plan = plan
  }

  async run(): Promise<Outcome> {
    const { say } = this.invocation
    const { scope, workspace, fork, record } = this.plan
    const stopped = (await this.confirm()) ?? (await (workspace ? this.restoreFiles() : this.guardOnly()))
    if (stopped) return stopped
    if (scope === 'config') await this.restoreConfig()
    if (fork) await this.fork()

    const id = shortId(record.id)
    if (!workspace && this.done.guard) this.lines.push(spelled(this.invocation, say.guard(this.done.guard)))
    if (this.hasPhaseFailed) return failure(say.partlyRestored(id), ...this.lines)
    if (!workspace) return success(say.restored(id), ...this.lines)
    return (this.done.workspace?.partial ? failure : success)(...this.lines)
  }

  private async confirm(): Promise<Outcome | undefined> {
    const { settings, reader, say } = this.invocation
    const { record, scope, workspace, fork } = this.plan
    const warnings = warningsOf(this.invocation, this.plan)
    if (settings.current.preRewindCheckpoint === 'off') warnings.push(say.noGuard)

    let files: Question | undefined
    try {
      files = workspace && (await questionOf(this.invocation, this.plan))
    } catch (error) {
      if (isMissing(error, 'path')) return failure(shown(describeError(error)), say.unchanged)
      warnings.push(say.previewFailed(shown(describeError(error))))
    }
    const isBlocked = !workspace?.exact && !workspace?.recover && Boolean(files?.preview.obstacles.length)
    if (isBlocked) return failure(files!.details, say.unchanged)

    const effects = [callText('describeCheckpoint', [record, reader])]
    if (workspace?.recover === 'undo') effects.push(say.createdAreSetAside)
    if (scope === 'config') effects.push(...this.configImpact())
    if (fork) effects.push(say.wouldFork(record.sessionBoundary !== undefined))

    const newFiles = files?.preview.madeByAgent.length ?? 0
    const moveNew = say.moveNew(newFiles)
    const verdict = await ask(this.invocation, {
      question: say.questions[scope],
      approveLabels: newFiles > 0 ? [moveNew, say.leaveNew] : [say.approvals[scope]],
      lines: [...warnings, ...linesOf(files?.brief ?? ''), ...effects],
      details: [...warnings, ...linesOf(files?.details ?? ''), ...effects],
    })
    if (!verdict.allowed) return failure(say.cancelled(shown(verdict.reason)))
    if (verdict.label === moveNew) this.plan = { ...this.plan, workspace: { ...workspace, moveNew: true } }
    return undefined
  }

  private configImpact(): string[] {
    const { settings, say } = this.invocation
    const changes = configChanges(settings.current, configAt(this.plan.record, settings.current))
    return changes.length > 0 ? section(say.configWouldChange(changes.length), changes) : [say.configUnchanged]
  }

  private async restoreFiles(): Promise<Outcome | undefined> {
    const { invocation, plan } = this
    const result = await changeFiles(invocation, fileChangeOf(invocation, plan), invocation.say.approvals[plan.scope])
    if ('kind' in result) return result
    this.done.guard = result.restored.guard
    this.done.workspace = result.restored
    this.done.isSelective = result.restored.partial || plan.workspace?.files !== undefined
    this.lines.push(
      result.text,
      ...result.restored.warnings.map(({ code, message }) => `warning: ${code}: ${shown(message)}`),
    )
    return undefined
  }

  /** No file is written, but the guard still keeps the config and the place in the session. */
  private async guardOnly(): Promise<Outcome | undefined> {
    const { checkpointer, settings, signal, say } = this.invocation
    const { preRewindCheckpoint } = settings.current
    if (preRewindCheckpoint === 'off') return undefined
    try {
      this.done.guard = await checkpointer.captureGuard(this.plan.scope === 'config' ? CONFIG_REWIND : 'rewind', signal)
    } catch (error) {
      const problem = say.guardFailed(shown(describeError(error)))
      if (preRewindCheckpoint === 'require' || signal.aborted) return failure(`${problem}. ${say.unchanged}`)
      this.lines.push(`warning: ${problem}`)
    }
    return undefined
  }

  private async restoreConfig(): Promise<void> {
    const { settings, say } = this.invocation
    const next = configAt(this.plan.record, settings.current)
    const changes = configChanges(settings.current, next)
    if (changes.length === 0) {
      this.lines.push(say.configUnchanged)
      return
    }
    try {
      const { durable } = await settings.replace(next)
      this.lines.push(...section(say.configRestored(durable), changes))
    } catch (error) {
      this.phaseFailed('config', error)
    }
  }

  private async fork(): Promise<void> {
    const { ctx, agent, activities, say } = this.invocation
    const { record } = this.plan
    const point = { boundary: record.sessionBoundary, seq: record.seq ?? 0 }
    try {
      const child = await forkAgent(ctx, agent, point)
      this.lines.push(say.forked(child.id))
      const directory = directoryOf(ctx, child.session)
      if (directory && directory !== child.session.header.cwd) this.lines.push(say.worksIn(shown(directory)))
      await this.introduce(child)
      activities.update(agent.session.id, {
        forked: { sessionId: child.id, prompt: promptAfter(agent.session, point) },
      })
    } catch (error) {
      this.phaseFailed('session', error)
    }
  }

  /** A notice for the model and a title for the user. The child is usable without them. */
  private async introduce(child: Agent): Promise<void> {
    const { ctx, agent, checkpointer, elsewhere, say } = this.invocation
    const { record } = this.plan
    const otherRoots = elsewhere.map(({ root }) => root)
    const titled = (title: string): string => `Rewound #${shortId(record.id)}: ${title.replace(/^Rewound #\w+: /, '')}`
    try {
      await addNotice(ctx, child, ...noticeOf(record, checkpointer.root, otherRoots, this.done))
      retitle(ctx, child.session, agent.session, titled)
    } catch (error) {
      this.lines.push(say.notIntroduced(shown(describeError(error))))
    }
  }

  private phaseFailed(phase: 'config' | 'session', error: unknown): void {
    this.hasPhaseFailed = true
    this.lines.push(this.invocation.say.phaseFailed(phase, shown(describeError(error))))
  }
}
