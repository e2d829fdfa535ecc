# The first program recalls the first scene of the setlist, and so on.
bindings:
  - {program: any, control: scene}
