// The typed face of the native tape.
import { homedir, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Tape } from '../../binding.js'
import { native } from '../core/native.js'
import { hostVersion } from '../host/packages.js'
import type { Reply } from './chunks.js'
import type { Config } from './index.js'

export interface Part {
  workspace: string
  kind: 'settings' | 'system' | 'tool' | 'user' | 'context' | 'assistant' | 'result'
  name?: string | undefined
  call?: string
  arguments?: string | undefined
  texts: string[]
  isError?: boolean
  value?: unknown
}

/** How a step came about. */
export interface Entry {
  notices: string[]
  opensTurn: boolean
}

export interface Request extends Entry {
  head: { agent: string; purpose: string | undefined }
  workspace: string
  parts: number[]
  atRest: boolean
}

export interface Failure {
  code: string
  message: string
}

export type Action =
  | { kind: 'ask'; ticket: number }
  | { kind: 'recorded'; index: number; response: Reply }
  | { kind: 'beyond'; message: string }
  | ({ kind: 'fail' } & Failure)

export interface Schedule {
  calls: ({ after: number } & Partial<Entry>)[]
  longestWait: number
}

export interface Ending {
  cutShort: boolean
  failed: boolean
  unfinished: string[]
}

/** A lone surrogate, which a cut can leave, has no spelling in UTF-8. */
const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, member: unknown) => (typeof member === 'string' ? member.toWellFormed() : member))

export class Core {
  private readonly tape: Tape
  /** Absent unless it replays. */
  readonly schedule: Schedule | undefined

  private constructor(tape: Tape) {
    this.tape = tape
    this.schedule = (JSON.parse(tape.schedule()) as Schedule | null) ?? undefined
  }

  static async open(config: Config): Promise<Core> {
    const home = homedir()
    const dshHome = resolve(process.env.DSH_HOME || join(home, '.dsh'))
    const machine = { hostVersion: hostVersion(), dshHome, home, temp: tmpdir(), now: new Date().toISOString() }
    return new Core(await native.openTape(toJson(config), toJson(machine)))
  }

  addPart(part: Part): number {
    return this.tape.addPart(toJson(part))
  }

  begin(request: Request): Action {
    return JSON.parse(this.tape.begin(JSON.stringify(request))) as Action
  }

  end(ticket: number, reply: Reply): void {
    this.tape.end(ticket, toJson(reply))
  }

  nextStep(agent: string): Partial<Entry> | undefined {
    return this.schedule?.calls[this.tape.nextStep(agent) ?? -1]
  }

  fail(failure: Failure): void {
    this.tape.fail(toJson(failure))
  }

  close(ending: Ending): { lines: string[]; failed: boolean } {
    return JSON.parse(this.tape.close(toJson(ending))) as { lines: string[]; failed: boolean }
  }
}
