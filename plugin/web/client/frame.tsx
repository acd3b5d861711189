import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react'
import { useEnvironment } from './environment.js'

interface Props {
  details: ReactNode
  onClose(): void
  children: ReactNode
}

/**
 * Settings is too narrow for a diff, so with `details` the timeline grows into a dialog that fills the window.
 * It is one element in both forms, which keeps the timeline's folds, search and focus.
 */
export function Frame({ details, onClose, children }: Props) {
  const { t } = useEnvironment()
  const frame = useRef<HTMLDialogElement>(null)
  const lastSelected = useRef<HTMLElement | null>(null)
  const wide = Boolean(details)

  useLayoutEffect(() => {
    lastSelected.current = frame.current!.querySelector('[aria-current="true"]') ?? lastSelected.current
  })

  useLayoutEffect(() => {
    if (wide) frame.current!.showModal()
    else frame.current!.close()
    // A small window hides the timeline, and focus then stays where the dialog put it.
    lastSelected.current?.focus()
  }, [wide])

  useEffect(() => {
    if (!wide) return
    // Escape closes this dialog. If the host heard it, it would close Settings too.
    const keepEscape = (event: KeyboardEvent) => event.key === 'Escape' && event.stopPropagation()
    addEventListener('keydown', keepEscape, true)
    return () => removeEventListener('keydown', keepEscape, true)
  }, [wide])

  return (
    <dialog
      ref={frame}
      className="rt-frame"
      role={wide ? 'dialog' : 'group'}
      aria-label={t.tab}
      onClose={() => frame.current!.open || onClose()}
      onMouseDown={event => wide && event.target === frame.current && onClose()}
    >
      <div className="rt-timeline">{children}</div>
      {details}
    </dialog>
  )
}
