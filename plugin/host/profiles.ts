// How a profile is put together and started.

export const HEADLESS_BUNDLES = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless']

/** The launcher and the profile each take one "--". */
export const headlessArgs = (task: string): string[] => [
  '--profile',
  'headless',
  ...(task.startsWith('-') ? ['--', '--', task] : [task]),
]

/** Patch entries under which a profile loads its rows, but starts no app and changes no setting. */
export const WITHOUT_APP = [
  ...['headless-startup', 'web-startup', 'sdk-app-startup', 'acp-app-startup'].map(id => ({ id, disabled: true })),
  // From 0.2, which has this service, the row moves the user's settings.yaml into the first profile that boots.
  { id: 'settings', disabled: { __jsExpr: "Boolean(ctx.get('profileContext'))" } },
]

/** Set while `retake doctor` boots the profile: the file in which its probe answers. No row may then open a cassette. */
export const probeFile = (): string | undefined => process.env.DSH_RETAKE_PROBE
