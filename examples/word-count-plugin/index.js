import { defineTool } from '@deepseek-ai/dsh-tools'

export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register(
    defineTool({
      name: 'word_count',
      description: 'Counts the words in a text.',
      parameters: { text: { type: 'string', required: true, description: 'The text to count.' } },
      output: { schema: { type: 'number' }, render: (_args, count) => [{ type: 'text', text: `${count} words` }] },
      execute: async ({ text }) => text.split(/\s+/).filter(Boolean).length,
    }),
  )
}
