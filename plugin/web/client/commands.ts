// Runs our slash commands for a button, and follows up on them, whether a button or the user sent them.
import { showSession } from '../../host/browser.js'
import type { Api } from '../api.js'
import type { ClientContext, CommandResult } from './host.js'

export interface Result extends CommandResult {
  /** The chat, which has every result, was not on show when the command was sent. */
  isOutsideChat: boolean
}

interface State {
  /** The name under which each command is registered. */
  names: Record<string, string>
  /** The last of each session. */
  results: Record<string, Result | undefined>
  /** The prompt that each rewound session is to start with. */
  drafts: Record<string, string | undefined>
  /** The sessions with a command under way whose card is not on show. */
  waiting: Record<string, boolean>
}

export class Commands {
  private state: State = { names: {}, results: {}, drafts: {}, waiting: {} }
  private readonly listeners = new Set<() => void>()
  private readonly ctx: ClientContext
  private readonly api: Api

  constructor(ctx: ClientContext, api: Api) {
    this.ctx = ctx
    this.api = api
    ctx.on('command/executed', (sessionId, name, result) => {
      if (Object.values(this.state.names).includes(name))
        void this.followUp(sessionId, { ...result, isOutsideChat: false })
    })
  }

  readonly snapshot = (): State => this.state

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  setNames(names: State['names']): void {
    this.update({ names })
  }

  /** `line` starts with one of our commands, by its own name. The host asks the user before anything changes. */
  async run(sessionId: string, line: string, isOutsideChat = false): Promise<void> {
    const spelled = line.replace(/^\/(\w+)/, (_, name: string) => `/${this.state.names[name] ?? name}`)
    this.dismiss(sessionId)
    this.update({ waiting: { ...this.state.waiting, [sessionId]: isOutsideChat } })
    const reply = await this.ctx.remote.commands.execute(sessionId, spelled, [])
    this.update({ waiting: { ...this.state.waiting, [sessionId]: false } })
    if (reply.ok && reply.value) return this.followUp(sessionId, { ...reply.value.result, isOutsideChat })
    // It never reached the log, so the chat has no row for it.
    const text = reply.ok ? `unknown command: ${spelled}` : reply.error.message
    this.setResult(sessionId, { kind: 'error', text, isOutsideChat: true })
  }

  dismiss(sessionId: string): void {
    this.setResult(sessionId, undefined)
  }

  draftTaken(sessionId: string): void {
    this.update({ drafts: { ...this.state.drafts, [sessionId]: undefined } })
  }

  private async followUp(sessionId: string, result: Result): Promise<void> {
    this.setResult(sessionId, result)
    const { forked } = await this.api.activity({ sessionId }, new AbortController().signal)
    if (!forked) return
    this.update({ drafts: { ...this.state.drafts, [forked.sessionId]: forked.prompt } })
    // The result says what became of the files, and the session that holds it is about to leave the screen.
    this.setResult(forked.sessionId, { ...result, isOutsideChat: true })
    showSession(this.ctx, forked.sessionId)
  }

  private setResult(sessionId: string, result: Result | undefined): void {
    this.update({ results: { ...this.state.results, [sessionId]: result } })
  }

  private update(fields: Partial<State>): void {
    this.state = { ...this.state, ...fields }
    for (const listener of this.listeners) listener()
  }
}
