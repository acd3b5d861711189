import z from '@deepseek-ai/schemastery'
import { native } from '../core/native.js'
import { CassetteError } from './errors.js'
import { checkPace, SLOWEST_SPEED } from './replay.js'
import type { CassetteMode, CassetteWriteMode, DuplicatePolicy, ReplayTiming, RequestStorage } from './types.js'

interface SharedConfig {
  /** The name to register. */
  readonly provider?: string
  /** Relative to the process's folder. `{timestamp}` and `{pid}` are filled in. */
  readonly file: string
}

export interface RecordConfig extends SharedConfig {
  readonly mode: 'record'
  readonly upstreamProvider?: string
  readonly writeMode?: CassetteWriteMode
  readonly requestStorage?: RequestStorage
  readonly redactSecrets?: boolean
  readonly redactionPatterns?: readonly string[]
}

export interface ReplayConfig extends SharedConfig {
  readonly mode: 'replay'
  readonly timing?: ReplayTiming
  readonly speed?: number
  readonly duplicatePolicy?: DuplicatePolicy
  readonly allowRedactedReplay?: boolean
  readonly assertConsumed?: boolean
}

export type InstallConfig = RecordConfig | ReplayConfig

export interface Config extends Partial<Omit<RecordConfig, 'mode'> & Omit<ReplayConfig, 'mode'>> {
  readonly mode?: CassetteMode | 'off'
  /** Sends the host's own `subagent` tool through this provider. */
  readonly routeSubagentTool?: boolean
}

export type Settings = Required<Omit<Config, 'routeSubagentTool'>>

export const DEFAULT_FILE = '.dsh-cassettes/subagents-{timestamp}-{pid}.cassette.jsonl'

const DEFAULTS = {
  provider: 'cassette',
  upstreamProvider: 'spawn',
  writeMode: 'create',
  requestStorage: 'metadata',
  redactSecrets: true,
  redactionPatterns: [],
  timing: 'instant',
  speed: 1,
  duplicatePolicy: 'reject',
  allowRedactedReplay: false,
  assertConsumed: true,
} as const

export const Config = z.object({
  mode: z.union(['off', 'record', 'replay']).default('record'),
  provider: z.string().default(DEFAULTS.provider),
  file: z.string().default(DEFAULT_FILE),
  upstreamProvider: z.string().default(DEFAULTS.upstreamProvider),
  writeMode: z.union(['create', 'append', 'truncate']).default(DEFAULTS.writeMode),
  requestStorage: z.union(['metadata', 'full']).default(DEFAULTS.requestStorage),
  redactSecrets: z.boolean().default(DEFAULTS.redactSecrets),
  redactionPatterns: z.array(z.string()).default([]),
  timing: z.union(['instant', 'recorded']).default(DEFAULTS.timing),
  speed: z.number().min(SLOWEST_SPEED).default(DEFAULTS.speed),
  duplicatePolicy: z.union(['reject', 'sequence']).default(DEFAULTS.duplicatePolicy),
  allowRedactedReplay: z.boolean().default(DEFAULTS.allowRedactedReplay),
  assertConsumed: z.boolean().default(DEFAULTS.assertConsumed),
  // No default, so that a 0.2.0 config resolves to what it always did.
  routeSubagentTool: z.boolean(),
}) as z<Config>

/** Fills in the defaults, and refuses all that can be refused before a file is touched. */
export function settle(config: Config): Settings {
  const given = Object.entries(config).filter(([, value]) => value !== undefined && value !== null)
  const settings = { ...DEFAULTS, ...(Object.fromEntries(given) as Config) } as Settings
  checkName(settings, 'provider')
  checkName(settings, 'file')
  if (settings.mode !== 'record') {
    checkPace(settings)
    return settings
  }
  checkName(settings, 'upstreamProvider')
  if (settings.provider === settings.upstreamProvider) {
    throw new CassetteError(
      `provider and upstreamProvider must differ; both are "${settings.provider}"`,
      'INVALID_CONFIG',
    )
  }
  // Built only to throw now if a pattern does not compile.
  void new native.CassetteRecorder(settings.redactSecrets, [...settings.redactionPatterns])
  return settings
}

function checkName(settings: Settings, option: 'provider' | 'upstreamProvider' | 'file'): void {
  const value: unknown = settings[option]
  if (typeof value === 'string' && value !== '' && value === value.trim()) return
  throw new CassetteError(`${option} must be a non-empty string without surrounding white space`, 'INVALID_CONFIG')
}
