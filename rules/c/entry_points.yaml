language: c
entry_points:
  - {function: LLVMFuzzerTestOneInput, route: fuzz target, probability: 0.5, input_parameters: true}
  - {function: main|wmain, parameter: argv|av|args, route: command line, probability: 0.5, input_parameters: true}
  - {function: "*", uses: recv|recvfrom|recvmsg|SSL_read|accept|accept4, route: socket, probability: 0.55}
  - {function: "*", uses: read|pread|fread|fgets|fscanf|getline, route: file, probability: 0.4}
trusted_parameters: argc
