// The cassette that this host records or replays.
import { homedir, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { HostRun } from '../../binding.js'
import { toJson } from '../core/call.js'
import { native } from '../core/native.js'
import type { CallOrder, Machine, ReplayOperations, ReplaySettings, Schedule } from '../core/wire.js'
import { hostVersion } from '../host/packages.js'

export class Cassette {
  private readonly run: HostRun
  /** Absent unless it replays. */
  readonly schedule: Schedule | undefined

  private constructor(run: HostRun) {
    this.run = run
    this.schedule = this.call('schedule', null) ?? undefined
  }

  static async open(settings: ReplaySettings): Promise<Cassette> {
    const home = homedir()
    const dshHome = resolve(process.env.DSH_HOME || join(home, '.dsh'))
    const machine: Machine = {
      hostVersion: hostVersion(),
      dshHome,
      home,
      temp: tmpdir(),
      now: new Date().toISOString(),
    }
    return new Cassette(await native.openHostRun(toJson(settings), toJson(machine)))
  }

  call<Name extends keyof ReplayOperations>(
    name: Name,
    request: ReplayOperations[Name]['request'],
  ): ReplayOperations[Name]['reply'] {
    // `begin` holds a number for each part of a long conversation, and no text that could be ill-formed.
    return JSON.parse(this.run.call(name, name === 'begin' ? JSON.stringify(request) : toJson(request)))
  }

  /** How the agent's next recorded step came about. */
  nextStep(agent: string): CallOrder | undefined {
    return this.schedule?.calls[this.call('nextStep', agent) ?? -1]
  }
}
