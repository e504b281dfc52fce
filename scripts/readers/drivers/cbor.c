// Decodes a data item with cbor2's C module, and encodes it again. Python itself is not counted.
#include <Python.h>

#include "input.h"

PyMODINIT_FUNC PyInit__cbor2(void);

// Importing the package fills the C module's tables of encoders.
static const char setup[] =
    "import _cbor2, cbor2, datetime, decimal, email.parser, fractions, ipaddress, re, uuid\n"
    "def again(data):\n"
    "    value = _cbor2.loads(data)\n"
    "    _cbor2.dumps(value, value_sharing=True)\n"
    "    _cbor2.dumps(value, canonical=True, string_referencing=True, datetime_as_timestamp=True)\n";

int main(int argc, char **argv) {
    PyImport_AppendInittab("_cbor2", PyInit__cbor2);
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.write_bytecode = 0;
    config.use_hash_seed = 1;
    PyConfig_SetString(&config, &config.program_name, L"/usr/bin/python3");
    if (PyStatus_Exception(Py_InitializeFromConfig(&config)) || PyRun_SimpleString(setup)) return 2;
    // Each file's process forks from here, which skips the slow start.
    __AFL_INIT();
    size_t size;
    const char *bytes = read_input(argv[1], &size);
    PyObject *data = PyBytes_FromStringAndSize(bytes, size);
    return !PyObject_CallMethod(PyImport_AddModule("__main__"), "again", "O", data);
}
