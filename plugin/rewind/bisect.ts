// `/rewind bisect` and the `checkpoint_bisect` tool.
import { resolve } from 'node:path'
import { defineTool, type ToolDefinition } from '@deepseek-ai/dsh-tools'
import { callCheckpoints } from '../core/call.js'
import { isWithin } from '../core/paths.js'
import { DEFAULTS, type Audience, type Bisected, type BisectRequest } from '../core/wire.js'
import { directoryOf } from '../host/directory.js'
import { sessionConfiner } from '../host/sandbox.js'
import { showingCode } from '../host/tool-errors.js'
import { failure, success, type Invocation, type Outcome, type Row } from './invocation.js'
import { invoke } from './locate.js'
import { shown } from './text.js'

async function search(
  { ctx, agent, signal, checkpointer, activities, reader }: Invocation,
  options: BisectRequest,
  audience: Audience,
): Promise<Bisected> {
  const confiner = await sessionConfiner(ctx, agent.session)
  await checkpointer.idle(signal)
  // The agent may be in a subfolder, and names paths from there.
  const directory = directoryOf(ctx, agent.session) ?? checkpointer.root
  const isBelow = directory !== checkpointer.root && isWithin(checkpointer.root, directory)
  const fromAgent = (path: string): string => (isBelow ? resolve(directory, path) : path)
  const paths = { cwd: fromAgent(options.cwd || '.'), include: options.include?.map(fromAgent) }
  const request = {
    search: { ...options, ...paths, sessionId: checkpointer.session.id },
    reader: { ...reader, audience },
  }
  // Not in the store's queue, where it would hold up the next checkpoint.
  return activities.watched(checkpointer.session.id, (stopped, onProgress) =>
    callCheckpoints('bisect', checkpointer.store.location, request, {
      signal: AbortSignal.any([signal, stopped]),
      confiner,
      onProgress,
    }),
  )
}

export async function bisect(invocation: Invocation, options: BisectRequest): Promise<Outcome> {
  const { verdict, text } = await search(invocation, options, 'session')
  const { root, session } = invocation.checkpointer
  const where = root === session.header.cwd ? [] : [`Run retake in ${shown(root)}, whose checkpoints these are.`]
  return (verdict === 'found' ? success : failure)(text, ...where)
}

/** A replay replaces the members named `id`. */
const STATE = {
  type: 'object',
  additionalProperties: false,
  properties: { id: { type: 'string', required: true } },
} as const
const strings = (description: string) => ({ type: 'array', items: { type: 'string' }, description }) as const

export function bisectTool(row: Row): ToolDefinition {
  return defineTool({
    name: 'checkpoint_bisect',
    description:
      'Find the step that broke something that worked earlier. It runs a command on earlier checkpoints, in a scratch copy, ' +
      'and names the tool calls and the diff between the last state that passes and the first that fails. ' +
      'Exit 0 is good, 125 is "cannot test", anything else is bad. It changes no file.',
    parameters: {
      command: { ...strings('The command as an argv, with no shell: ["npm", "test"].'), required: true },
      good: { type: 'string', description: "A checkpoint at which it passes. Default: this session's first." },
      bad: { type: 'string', description: 'A checkpoint at which it fails. Default: the workspace as it is now.' },
      include: strings(
        'Files or folders that every state takes from the workspace as it is now: a test written later, or ignored data.',
      ),
      cwd: { type: 'string', description: 'Where in the workspace the command runs.' },
      timeout_ms: {
        type: 'integer',
        description: `A run that takes longer counts as failing. Default ${DEFAULTS.commandTimeoutMs}.`,
      },
      network: {
        type: 'boolean',
        description: 'Declare that the command needs the network. Package managers are offline otherwise.',
      },
    },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: {
          text: { type: 'string', required: true },
          verdict: { type: 'string', required: true },
          firstBad: STATE,
          lastGood: STATE,
        },
      },
      render: (_args, { text }) => [{ type: 'text', text }],
    },
    presentCall: ({ command }) => ({ card: 'generic', title: `Bisect: ${command.join(' ')}`, kind: 'execute' }),
    execute: ({ good, bad, timeout_ms: timeoutMs, ...rest }, { agent, signal }) =>
      showingCode(async () => {
        // Models often send an empty string for a parameter that they mean to omit.
        const options = { ...rest, good: good || undefined, bad: bad || undefined, timeoutMs }
        const { firstBad, lastGood, ...found } = await search(
          await invoke(row, agent, signal, { verb: 'bisect', options }),
          options,
          'tool',
        )
        return { ...found, ...(firstBad && lastGood && { firstBad: { id: firstBad }, lastGood: { id: lastGood } }) }
      }),
  })
}
