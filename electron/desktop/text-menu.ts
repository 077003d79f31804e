import { app, Menu } from 'electron'

/** A right click in a field, or on selected text, offers the clipboard. Electron has no such menu of its own. */
export function offerTextMenu(): void {
  // Made once, since Electron never frees a menu.
  const inField = Menu.buildFromTemplate([{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }])
  const onText = Menu.buildFromTemplate([{ role: 'copy' }])
  app.on('web-contents-created', (_event, contents) =>
    contents.on('context-menu', (_click, { isEditable, selectionText }) => {
      if (isEditable || selectionText) (isEditable ? inField : onText).popup()
    }),
  )
}
