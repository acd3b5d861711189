// `/rewind bisect` and the `checkpoint_bisect` tool.
import { defineTool, type ToolDefinition } from '@deepseek-ai/dsh-tools'
import { cancellable } from '../core/cancel.js'
import { native } from '../core/native.js'
import { sessionConfiner } from '../host/sandbox.js'
import { showingCode } from '../host/tool-errors.js'
import type { BisectOptions } from './bisect-grammar.js'
import { engineSettings } from './config.js'
import { failure, success, type Invocation, type Outcome, type Row } from './invocation.js'

interface Found {
  text: string
  verdict: string
  firstBad: string | null
  lastGood: string | null
}

async function search({ ctx, settings, agent, signal, timeline }: Invocation, options: BisectOptions): Promise<Found> {
  const confiner = await sessionConfiner(ctx, agent.session)
  await timeline.idle(signal)
  const config = settings.current
  const place = JSON.stringify({ root: timeline.root, snapshotDir: config.snapshotDir, settings: engineSettings(config) })
  const request = JSON.stringify({ ...options, sessionId: timeline.session.id })
  return JSON.parse(await cancellable(signal, canceller => native.bisect(place, request, canceller, confiner))) as Found
}

export async function bisect(invocation: Invocation, options: BisectOptions): Promise<Outcome> {
  const { verdict, text } = await search(invocation, options)
  return verdict === 'found' ? success(text) : failure(text)
}

/** A replay re-aims the members named `id`. */
const STATE = { type: 'object', additionalProperties: false, properties: { id: { type: 'string', required: true } } } as const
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
      include: strings('Files or folders that every state takes from the workspace as it is now: a test written later, or ignored data.'),
      cwd: { type: 'string', description: 'Where in the workspace the command runs.' },
      timeout_ms: { type: 'integer', description: 'A run that takes longer counts as failing. Default 600000.' },
      network: { type: 'boolean', description: 'Declare that the command needs the network. Package managers are offline otherwise.' },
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
        const invocation = { ...row, timeline: row.timelines.require(agent?.session), agent: agent!, signal }
        // Models often send an empty string for a parameter that they mean to omit.
        const { firstBad, lastGood, ...found } = await search(invocation, { ...rest, good: good || undefined, bad: bad || undefined, timeoutMs })
        return { ...found, ...(firstBad && lastGood && { firstBad: { id: firstBad }, lastGood: { id: lastGood } }) }
      }),
  })
}
