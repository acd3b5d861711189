// Sends SIGKILL at a random moment of a program's work.
import assert from 'node:assert/strict'
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { finished, retakeBin, sealedEnv, type Finished, type RunOptions } from '../../__test__/support/programs.ts'
import { count, random, scaled } from './rig.ts'

export interface Attempt extends Finished {
  killed: boolean
}

interface Options extends RunOptions {
  /** Modules to load before the clock starts. */
  slowImports?: string[]
  /** Starts the clock, instead of the end of start-up. */
  from?: Promise<unknown> | undefined
}

export class Killer {
  /** How long the work takes. The first attempt is left alone, to measure it. */
  #spanMs: number | undefined
  #killsLeft: number

  constructor(kills: number) {
    this.#killsLeft = scaled(kills)
  }

  get isDone(): boolean {
    return this.#killsLeft <= 0
  }

  /** Only a kill that met a living process counts. */
  countKill(): void {
    this.#killsLeft--
    count('kills')
  }

  /** `retake ARGS`, killed alone: what it started is left to itself. */
  retake(args: string[], options?: Options): Promise<Attempt> {
    return this.node([retakeBin, ...args], options)
  }

  async node(args: string[], { cwd, env, slowImports = [], from }: Options = {}): Promise<Attempt> {
    const preload = [...slowImports, join(import.meta.dirname, 'announce.ts')].flatMap(file => ['--import', file])
    const child = spawn(process.execPath, [...preload, ...args], {
      cwd,
      env: { ...sealedEnv, ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    })
    const ended = finished(child as ChildProcessWithoutNullStreams)
    const started = once(child.stdio[3]!, 'data')
    const killed = await this.during(from ?? started, once(child, 'exit'), () => child.kill('SIGKILL'))
    const result = await ended
    const attempt = { ...result, killed: killed && result.code === null }
    if (attempt.killed) this.countKill()
    else assert.equal(result.code, 0, result.stdout + result.stderr)
    return attempt
  }

  /** Calls `kill` between `begun` and `ended`, unless the work ends first. */
  async during(begun: Promise<unknown>, ended: Promise<unknown>, kill: () => void): Promise<boolean> {
    await Promise.race([begun, ended])
    const started = performance.now()
    let fired = false
    const fire = (): void => {
      fired = true
      kill()
    }
    const timer = this.#spanMs === undefined ? undefined : setTimeout(fire, (this.#spanMs * random.below(1000)) / 1000)
    await ended
    clearTimeout(timer)
    // A kill says nothing of how long the work would have taken, so the span creeps up until some work outlasts it.
    this.#spanMs = fired ? this.#spanMs! * 1.02 : performance.now() - started
    return fired
  }
}
