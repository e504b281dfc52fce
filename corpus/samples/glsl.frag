#version 450
#ifdef GL_ES
precision highp float;
#endif
layout(std430, binding = 1) coherent buffer Store { uint total; vec4 rest[]; } store;
layout(location = 0) out vec4 colour;
void main() {
  if (all(bvec3(gl_FrontFacing))) ;
  colour = (-inversesqrt(store.rest[ivec4(1).x & 7]));
}
