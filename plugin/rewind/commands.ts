import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { describeError, hasCode } from '../core/errors.js'
import { native } from '../core/native.js'
import { bisect } from './bisect.js'
import { clear } from './clear.js'
import { CHECKPOINT_HINT, parseCheckpoint, parseRewind, REWIND_HINT, type Command } from './grammar.js'
import { failure, type Invocation, type Outcome, type Row } from './invocation.js'
import { capture, diff, list } from './listing.js'
import { invoke } from './locate.js'
import { planFinish, planRestore, planUndo } from './plans.js'
import { preview, rewind } from './rewind.js'

export function registerCommands(row: Row): void {
  // A profile with no commands still gets its checkpoints.
  row.ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      name: 'rewind',
      description: 'List checkpoints, or bring back the files and conversation of one',
      input: { hint: REWIND_HINT },
      handler: ({ agent, rawInput, signal }) => respond(row, 'rewind', { agent, signal }, () => parseRewind(rawInput)),
    })
    commands.register({
      name: 'checkpoint',
      description: 'Take a checkpoint of the workspace now',
      input: { hint: CHECKPOINT_HINT },
      handler: ({ agent, rawInput, signal }) =>
        respond(row, 'checkpoint', { agent, signal }, () => parseCheckpoint(rawInput)),
    })
  })
}

/** Never throws: a failure is a result too. */
export async function respond(
  row: Row,
  name: string,
  { agent, signal }: { agent?: Agent; signal: AbortSignal },
  parse: () => Command,
): Promise<{ kind: Outcome['kind']; text: string }> {
  let outcome: Outcome
  try {
    const command = parse()
    outcome = await execute(await invoke(row, agent, signal, command), command)
  } catch (error) {
    outcome = failure(native.escapeLines(hasCode(error, 'USAGE') ? error.message : describeError(error)))
  }
  return { kind: outcome.kind, text: `${name}: ${outcome.lines.join('\n')}` }
}

async function execute(invocation: Invocation, command: Command): Promise<Outcome> {
  switch (command.verb) {
    case 'list':
      return list(invocation)
    case 'capture':
      return capture(invocation, command.note)
    case 'diff':
      return diff(invocation, command.from, command.to)
    case 'bisect':
      return bisect(invocation, command.options)
    case 'clear':
      return clear(invocation, command.everywhere)
    case 'preview':
      return preview(invocation, await planRestore(invocation, { ...command, scope: 'workspace' }))
    case 'restore':
      return rewind(invocation, await planRestore(invocation, command))
    case 'undo':
      return rewind(invocation, await planUndo(invocation, command))
    case 'finish':
      return rewind(invocation, await planFinish(invocation))
  }
}
