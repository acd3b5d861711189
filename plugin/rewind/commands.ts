import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { describeError, hasCode } from '../core/errors.js'
import { native } from '../core/native.js'
import { bisect } from './bisect.js'
import { clear } from './clear.js'
import { CHECKPOINT_HINT, parseCheckpoint, parseRewind, parseTakeBack, REWIND_HINT, type Command } from './grammar.js'
import { failure, spelled, success, type Invocation, type Outcome, type Row } from './invocation.js'
import { capture, diff, list } from './listing.js'
import { invoke } from './locate.js'
import { planFinish, planRestore, planUndo } from './plans.js'
import { preview, rewind } from './rewind.js'
import type { Context } from '@deepseek-ai/cordis'
import { warnUser } from '../host/exit.js'
import { rowsSettled } from '../host/rows.js'
import { nameOf } from './targets.js'
import { takeBack } from './undo.js'

const COMMANDS = [
  {
    name: 'rewind',
    description: 'List checkpoints, or bring back the files and conversation of one',
    input: { hint: REWIND_HINT },
    parse: parseRewind,
  },
  {
    name: 'checkpoint',
    description: 'Take a checkpoint of the workspace now',
    input: { hint: CHECKPOINT_HINT },
    parse: parseCheckpoint,
  },
  {
    name: 'undo',
    description: "Take back the agent's last changes to the files, and keep your own",
    input: { hint: '[--keep-conflicts]' },
    parse: (input: string) => parseTakeBack('undo', input),
  },
  {
    name: 'redo',
    description: 'Take back the last undo',
    input: { hint: '[--keep-conflicts]' },
    parse: (input: string) => parseTakeBack('redo', input),
  },
]

export function registerCommands(row: Row): void {
  // A profile with no commands still gets its checkpoints.
  row.ctx.inject(['commands'], scope => {
    // Whoever registers a name second fails, which stops older hosts. So we go last, and give way.
    void rowsSettled(scope).then(hasBooted => {
      if (hasBooted) for (const command of COMMANDS) register(row, scope, command)
    })
  })
}

function register(row: Row, scope: Context, { name, parse, ...described }: (typeof COMMANDS)[number]): void {
  const registerAs = (registered: string): void => {
    scope.commands.register({
      ...described,
      name: registered,
      handler: ({ agent, rawInput, signal }) => respond(row, name, { agent, signal }, () => parse(rawInput)),
    })
    row.commandNames[name] = registered
  }
  try {
    registerAs(name)
  } catch {
    warnUser(`another plugin has /${name}, so ours is /retake-${name}`)
    registerAs(`retake-${name}`)
  }
}

/** Never throws: a failure is a result too. */
export async function respond(
  row: Row,
  name: string,
  { agent, signal }: { agent?: Agent; signal: AbortSignal },
  parse: () => Command,
): Promise<{ kind: Outcome['kind']; text: string }> {
  let outcome: Outcome
  if (agent) row.activities.update(agent.session.id, { forked: undefined })
  try {
    const command = parse()
    outcome = await execute(await invoke(row, agent, signal, command), command)
  } catch (error) {
    outcome = failure(native.escapeLines(hasCode(error, 'USAGE') ? usageOf(row, error.message) : describeError(error)))
  }
  return { kind: outcome.kind, text: `${name}: ${outcome.lines.join('\n')}` }
}

/** What the user typed may be quoted before the word "usage". */
function usageOf(row: Row, message: string): string {
  const start = Math.max(0, message.lastIndexOf('usage: '))
  return message.slice(0, start) + spelled(row, message.slice(start))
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
    case 'undo': {
      const plan = await planUndo(invocation, command)
      return 'revert' in plan ? takeBack(invocation, plan.revert, command.keepConflicts) : rewind(invocation, plan)
    }
    case 'takeBack': {
      const { target, keepConflicts } = command
      return takeBack(
        invocation,
        typeof target === 'string' ? target : { named: await nameOf(invocation, target) },
        keepConflicts,
      )
    }
    case 'help':
      return success(...invocation.say.help.map(line => spelled(invocation, line)))
    case 'finish':
      return rewind(invocation, await planFinish(invocation))
  }
}
