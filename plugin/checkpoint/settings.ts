import { DEFAULTS, type CheckpointSettings } from '../core/wire.js'

type RowSettings = Omit<CheckpointSettings, 'maxSnapshots'> & { maxSnapshots: number | 'unlimited' }

/** The part of a row's config that the engine takes. */
export function engineSettings(config: RowSettings): CheckpointSettings {
  const shared = Object.entries(config).filter(([key]) => Object.hasOwn(DEFAULTS.checkpoints, key))
  // Left out, it would be the count that the store remembers.
  const maxSnapshots = config.maxSnapshots === 'unlimited' ? Number.MAX_SAFE_INTEGER : config.maxSnapshots
  return { ...Object.fromEntries(shared), maxSnapshots, maxSnapshotBytes: config.maxSnapshotBytes }
}
