# Generates every interface file of the calling package. The arguments are the packages that those files name.
macro(generate_interfaces)
  foreach(dependency ament_cmake rosidl_default_generators ${ARGN})
    find_package(${dependency} REQUIRED)
  endforeach()
  file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} msg/*.msg srv/*.srv action/*.action)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGN})
endmacro()
