import { basicCatalog, ComponentContext, GenericBinder, MessageProcessor, STRICT_VALIDATION } from '@a2ui/web_core/v0_9'

/** An A2UI client made of the library alone, which knows nothing of Stepwell. It draws each surface as a list. */
export function plainClient() {
  let pressed = Promise.withResolvers()
  const processor = new MessageProcessor([basicCatalog], (action) => pressed.resolve(action), {
    validationConfig: STRICT_VALIDATION,
  })

  function draw(surface, id = 'root', basePath = '/') {
    const context = new ComponentContext(surface, id, basePath)
    const { type } = context.componentModel
    const props = new GenericBinder(context, basicCatalog.components.get(type).schema).snapshot
    const children = [props.child ?? [], props.children ?? []].flat()
    return [
      { ...props, id, type },
      ...children.flatMap((child) => draw(surface, child.id ?? child, child.basePath ?? basePath)),
    ]
  }
  const parts = (surfaceId) => {
    const surface = processor.getSurface(surfaceId)
    return surface?.componentsModel.get('root') ? draw(surface) : []
  }

  return {
    hear: (message) => processor.processMessages([message]),
    surfaces: () => [...processor.getSurfaces().keys()],
    parts,
    texts: (surfaceId) => parts(surfaceId).flatMap(({ type, text }) => (type === 'Text' ? [text] : [])),
    /** Presses a button, and gives the message for the server. */
    async press(button) {
      pressed = Promise.withResolvers()
      button.action()
      const action = await pressed.promise
      return { version: 'v0.9', action, metadata: { a2uiClientDataModel: processor.getClientDataModel('v0.9') } }
    },
  }
}
