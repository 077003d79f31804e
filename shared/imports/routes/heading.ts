export const ROUTE_HEADING = /^route\s*(\d+)\s*:?$/i
