import { isDeepStrictEqual } from 'node:util'
import z from '@deepseek-ai/schemastery'
import { DEFAULTS, type Checkpoint } from '../core/wire.js'
import { SHELL_TOOLS } from '../host/vocabulary.js'

/** The config of the `checkpoint-rewind` row. Each key is described in docs/reference/rewind.md. */
export interface Config {
  enabled: boolean
  provider: 'auto' | 'git' | 'copy'
  gitBin: string
  snapshotDir: string
  maxSnapshots: number | 'unlimited'
  maxSnapshotBytes: number
  pruneOnTurnEnd: boolean
  mutationTools: string[]
  excludeGlobs: string[]
  confirmVia: 'auto' | 'userQuestions' | 'approval'
  listLimit: number
  preRewindCheckpoint: 'warn' | 'require' | 'off'
  verifyByHash: boolean
  autoCheckpoint: { enabled: boolean; intervalMinutes: number }
  workspaceRestore: 'restore' | 'reset-hard'
  diffRenderer: 'pairwise' | 'side-by-side'
  selectiveRestore: boolean
  promptSection: boolean
  checkpointTool: boolean
  keepIgnoredFiles: boolean
  maxFileBytes: number
  maxFiles: number
  maxTotalBytes: number
}

/** In `mutationTools`: every tool that is not known to be read-only. */
export const ANY_TOOL = '*'

const ENGINE = DEFAULTS.checkpoints
const STORED_VERSION = 2

/** A config of version 1 holds these defaults as if they had been chosen. Bringing them back would lose work. */
const FORMER_DEFAULTS: Partial<Config> = {
  maxSnapshots: 50,
  excludeGlobs: 'node_modules .git .dsh dist build Library Temp Logs obj bin .vs .idea UserSettings'.split(' '),
}
const OLD_MUTATION_TOOLS = ['bash', 'write', 'edit', 'str_replace_editor', 'pwsh', 'terminal_send']

const integer = (least: number, most = Number.MAX_SAFE_INTEGER): z<number> => z.number().step(1).min(least).max(most)
const names = (): z<string[]> => z.array(z.string().min(1).required())

export const Config: z<Config> = z.object({
  enabled: z.boolean().default(true).description('Take checkpoints. Read only from the row, when it loads.'),
  provider: z.union(['auto', 'git', 'copy']).default('auto').description('git keeps tracked files as git objects.'),
  gitBin: z.string().min(1).default(ENGINE.gitBin).description('The git program.'),
  snapshotDir: z.string().default('').description('Where checkpoints are kept. Empty: under $DSH_HOME.'),
  maxSnapshots: z
    .union([integer(1), 'unlimited'])
    .default('unlimited')
    .description('States per session behind which steps are thinned.'),
  maxSnapshotBytes: integer(1024).default(DEFAULTS.maxSnapshotBytes).description('Bytes of storage per workspace.'),
  pruneOnTurnEnd: z.boolean().default(true).description('Prune when a turn ends.'),
  mutationTools: names().default([ANY_TOOL]).description('Tools to checkpoint before. *: any that may write.'),
  excludeGlobs: names()
    .default([...ENGINE.excludeGlobs])
    .description('Left out, unless tracked or named by a write tool.'),
  confirmVia: z.union(['auto', 'userQuestions', 'approval']).default('auto').description('How a rewind asks.'),
  listLimit: integer(1, 100).default(10).description('Checkpoints that /rewind lists.'),
  preRewindCheckpoint: z
    .union(['warn', 'require', 'off'])
    .default('warn')
    .description('The guard that undoes a rewind.'),
  verifyByHash: z.boolean().default(ENGINE.verifyByHash).description('Read every file at every capture.'),
  autoCheckpoint: z.object({
    enabled: z.boolean().default(true).description('Checkpoint when a session opens and when a step starts.'),
    intervalMinutes: integer(0, 10_080).default(0).description('Least time between them. 0: every step.'),
  }),
  workspaceRestore: z.union(['restore', 'reset-hard']).default('restore').description('reset-hard means --exact.'),
  diffRenderer: z.union(['pairwise', 'side-by-side']).default('pairwise').description('How the web tab shows a diff.'),
  selectiveRestore: z.boolean().default(true).description('Allow --files.'),
  promptSection: z.boolean().default(true).description('Tell the model about checkpoints.'),
  checkpointTool: z.boolean().default(true).description('Give the model the checkpoint tool.'),
  keepIgnoredFiles: z.boolean().default(ENGINE.keepIgnoredFiles).description('Keep small ignored files, such as .env.'),
  maxFileBytes: integer(1).default(ENGINE.maxFileBytes).description('A larger file is skipped and named.'),
  maxFiles: integer(1).default(ENGINE.maxFiles).description('More files and folders fail the capture.'),
  maxTotalBytes: integer(1).default(ENGINE.maxTotalBytes).description('More content fails the capture.'),
})

export const isConfigKey = (key: string): key is keyof Config => Object.hasOwn(Config.dict!, key)

const knownKeysOf = (config: object): Partial<Config> =>
  Object.fromEntries(Object.entries(config).filter(([key]) => isConfigKey(key)))

/** What a checkpoint keeps of the config: our keys alone, so that a stray value in the row is never stored. */
export function configToStore(config: Config): Record<string, unknown> {
  return { ...knownKeysOf(config), version: STORED_VERSION }
}

/** The config that a rewind to `record` brings back. Keys that the record lacks stay as they are. */
export function configAt(record: Checkpoint, current: Config): Config {
  const stored = knownKeysOf(record.config ?? {})
  if (record.config?.version === undefined) {
    for (const key of Object.keys(FORMER_DEFAULTS).filter(isConfigKey))
      if (isDeepStrictEqual(stored[key], FORMER_DEFAULTS[key])) delete stored[key]
  }
  // The old plugin stored its default list as if it had been chosen; bringing that back would unguard run_code.
  if (record.legacy && isDeepStrictEqual(stored.mutationTools, OLD_MUTATION_TOOLS)) delete stored.mutationTools
  // Under another `snapshotDir`, the guard that undoes the rewind could not be found.
  return { ...current, ...stored, snapshotDir: current.snapshotDir }
}

/** One `key: old → new` line for each key that differs. */
export function configChanges(from: Config, to: Config): string[] {
  return Object.keys(to)
    .filter(isConfigKey)
    .filter(key => !isDeepStrictEqual(from[key], to[key]))
    .map(key => `${key}: ${JSON.stringify(from[key])} → ${JSON.stringify(to[key])}`)
}

/** What the schema lets through, though it cannot be what the user meant. */
export function configMistakes(given: Config): string[] {
  const { autoCheckpoint, mutationTools, snapshotDir } = Config(structuredClone(given))
  const strays = [
    ...Object.keys(given).filter(key => !isConfigKey(key)),
    ...Object.keys(autoCheckpoint)
      .filter(key => !Object.hasOwn(Config.dict!.autoCheckpoint!.dict!, key))
      .map(key => `autoCheckpoint.${key}`),
  ]
  const guardsShell = autoCheckpoint.enabled || [ANY_TOOL, ...SHELL_TOOLS].some(tool => mutationTools.includes(tool))
  return [
    ...(strays.length > 0 ? [`has no config key ${strays.join(' or ')}; check the spelling`] : []),
    ...(guardsShell
      ? []
      : [
          `takes no checkpoint before a shell command; turn autoCheckpoint on, or add ${SHELL_TOOLS[0]} to mutationTools`,
        ]),
    ...(snapshotDir.startsWith('~')
      ? ['takes the ~ in snapshotDir for the name of a folder; write the path in full']
      : []),
  ]
}
