// What the model is told and given. No tool rewinds: only the user does.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { defineTool, type ToolDefinition } from '@deepseek-ai/dsh-tools'
import { bisectTool } from './bisect.js'
import { respond } from './commands.js'
import type { Row } from './invocation.js'

const ROLE =
  'The workspace is checkpointed as you work: you can add a checkpoint with the checkpoint tool, ' +
  'and the user can add one with /checkpoint and return to one with /rewind.'

export function offerToModel(row: Row): void {
  row.ctx.inject(['systemPrompt'], scoped =>
    whileOn(row, scoped, 'promptSection', () =>
      scoped.systemPrompt.section({ name: 'checkpoint-rewind:role', order: 10, text: ROLE }),
    ),
  )
  row.ctx.inject(['tools'], scoped => {
    for (const tool of [checkpointTool, bisectTool])
      whileOn(row, scoped, 'checkpointTool', () => scoped.tools.register(tool(row)))
  })
}

function whileOn(
  { settings }: Row,
  scoped: Context,
  key: 'promptSection' | 'checkpointTool',
  register: () => () => void,
): void {
  let unregister: (() => void) | undefined
  scoped.effect(() =>
    settings.follow(() => {
      if (settings.current[key]) return void (unregister ??= register())
      unregister?.()
      unregister = undefined
    }),
  )
}

function checkpointTool(row: Row): ToolDefinition {
  return defineTool({
    name: 'checkpoint',
    description:
      'Save the state of the workspace as a checkpoint that the user can return to. ' +
      'Use it to mark a working state or before a risky change. It changes no file.',
    parameters: { note: { type: 'string', description: 'A few words by which the user will recognise this state.' } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    presentCall: ({ note }) => ({ card: 'generic', title: note ? `Checkpoint: ${note}` : 'Checkpoint' }),
    execute: async ({ note }, exec) => (await respond(row, 'checkpoint', exec, () => ({ verb: 'capture', note }))).text,
  })
}
