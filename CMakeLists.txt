cmake_minimum_required(VERSION 3.19)
project(bt_bridge NONE)
find_package(ament_cmake REQUIRED)

set(app ${CMAKE_BINARY_DIR}/app)
add_custom_target(app ALL COMMAND sh ${CMAKE_SOURCE_DIR}/scripts/stage.sh ${app} VERBATIM)

install(DIRECTORY config DESTINATION share/${PROJECT_NAME})
install(DIRECTORY launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/bt_bridge DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS scripts/bt-bridge DESTINATION bin)
# Not install(DIRECTORY): under --symlink-install that links each of thousands of files by a process of its own.
install(CODE "execute_process(COMMAND sh \"${CMAKE_SOURCE_DIR}/scripts/install-app.sh\" \"${app}\"
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/${PROJECT_NAME}/app\" COMMAND_ERROR_IS_FATAL ANY)")

ament_package()
