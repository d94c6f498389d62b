// in:  [0, 3]
// out: [0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 1]
func.func @type_i1(%arg0: tensor<2xi32>) -> tensor<11xi32> {
  %c = stablehlo.constant dense<[true, false, false, true, true, false, true, false, true]> : tensor<9xi1>
  %0 = stablehlo.convert %arg0 : (tensor<2xi32>) -> tensor<2xi1>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi1>, tensor<9xi1>) -> tensor<11xi1>
  %2 = stablehlo.convert %1 : (tensor<11xi1>) -> tensor<11xi32>
  return %2 : tensor<11xi32>
}

// -----

// in:  [-1, 1]
// out: [-1, 1, -2, 1, -1]
func.func @type_i2(%arg0: tensor<2xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<[-2, 1, -1]> : tensor<3xi2>
  %0 = stablehlo.convert %arg0 : (tensor<2xi64>) -> tensor<2xi2>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi2>, tensor<3xi2>) -> tensor<5xi2>
  %2 = stablehlo.convert %1 : (tensor<5xi2>) -> tensor<5xi64>
  return %2 : tensor<5xi64>
}

// -----

// in:  [3, 1]
// out: [3, 1, 3, 2, 0]
func.func @type_ui2(%arg0: tensor<2xui64>) -> tensor<5xui64> {
  %c = stablehlo.constant dense<[3, 2, 0]> : tensor<3xui2>
  %0 = stablehlo.convert %arg0 : (tensor<2xui64>) -> tensor<2xui2>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xui2>, tensor<3xui2>) -> tensor<5xui2>
  %2 = stablehlo.convert %1 : (tensor<5xui2>) -> tensor<5xui64>
  return %2 : tensor<5xui64>
}

// -----

// in:  [-1, 1]
// out: [-1, 1, -8, 7, -1]
func.func @type_i4(%arg0: tensor<2xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<[-8, 7, -1]> : tensor<3xi4>
  %0 = stablehlo.convert %arg0 : (tensor<2xi64>) -> tensor<2xi4>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi4>, tensor<3xi4>) -> tensor<5xi4>
  %2 = stablehlo.convert %1 : (tensor<5xi4>) -> tensor<5xi64>
  return %2 : tensor<5xi64>
}

// -----

// in:  [3, 1]
// out: [3, 1, 15, 8, 0]
func.func @type_ui4(%arg0: tensor<2xui64>) -> tensor<5xui64> {
  %c = stablehlo.constant dense<[15, 8, 0]> : tensor<3xui4>
  %0 = stablehlo.convert %arg0 : (tensor<2xui64>) -> tensor<2xui4>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xui4>, tensor<3xui4>) -> tensor<5xui4>
  %2 = stablehlo.convert %1 : (tensor<5xui4>) -> tensor<5xui64>
  return %2 : tensor<5xui64>
}

// -----

// in:  [-1, 1]
// out: [-1, 1, -128, 127, -1]
func.func @type_i8(%arg0: tensor<2xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<[-128, 127, -1]> : tensor<3xi8>
  %0 = stablehlo.convert %arg0 : (tensor<2xi64>) -> tensor<2xi8>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi8>, tensor<3xi8>) -> tensor<5xi8>
  %2 = stablehlo.convert %1 : (tensor<5xi8>) -> tensor<5xi64>
  return %2 : tensor<5xi64>
}

// -----

// in:  [3, 1]
// out: [3, 1, 255, 128, 0]
func.func @type_ui8(%arg0: tensor<2xui64>) -> tensor<5xui64> {
  %c = stablehlo.constant dense<[255, 128, 0]> : tensor<3xui8>
  %0 = stablehlo.convert %arg0 : (tensor<2xui64>) -> tensor<2xui8>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xui8>, tensor<3xui8>) -> tensor<5xui8>
  %2 = stablehlo.convert %1 : (tensor<5xui8>) -> tensor<5xui64>
  return %2 : tensor<5xui64>
}

// -----

// in:  [-1, 1]
// out: [-1, 1, -32768, 32767, -1]
func.func @type_i16(%arg0: tensor<2xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<[-32768, 32767, -1]> : tensor<3xi16>
  %0 = stablehlo.convert %arg0 : (tensor<2xi64>) -> tensor<2xi16>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi16>, tensor<3xi16>) -> tensor<5xi16>
  %2 = stablehlo.convert %1 : (tensor<5xi16>) -> tensor<5xi64>
  return %2 : tensor<5xi64>
}

// -----

// in:  [3, 1]
// out: [3, 1, 65535, 32768, 0]
func.func @type_ui16(%arg0: tensor<2xui64>) -> tensor<5xui64> {
  %c = stablehlo.constant dense<[65535, 32768, 0]> : tensor<3xui16>
  %0 = stablehlo.convert %arg0 : (tensor<2xui64>) -> tensor<2xui16>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xui16>, tensor<3xui16>) -> tensor<5xui16>
  %2 = stablehlo.convert %1 : (tensor<5xui16>) -> tensor<5xui64>
  return %2 : tensor<5xui64>
}

// -----

// in:  [-1, 1]
// out: [-1, 1, -2147483648, 2147483647, -1]
func.func @type_i32(%arg0: tensor<2xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<[-2147483648, 2147483647, -1]> : tensor<3xi32>
  %0 = stablehlo.convert %arg0 : (tensor<2xi64>) -> tensor<2xi32>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi32>, tensor<3xi32>) -> tensor<5xi32>
  %2 = stablehlo.convert %1 : (tensor<5xi32>) -> tensor<5xi64>
  return %2 : tensor<5xi64>
}

// -----

// in:  [3, 1]
// out: [3, 1, 4294967295, 2147483648, 0]
func.func @type_ui32(%arg0: tensor<2xui64>) -> tensor<5xui64> {
  %c = stablehlo.constant dense<[4294967295, 2147483648, 0]> : tensor<3xui32>
  %0 = stablehlo.convert %arg0 : (tensor<2xui64>) -> tensor<2xui32>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xui32>, tensor<3xui32>) -> tensor<5xui32>
  %2 = stablehlo.convert %1 : (tensor<5xui32>) -> tensor<5xui64>
  return %2 : tensor<5xui64>
}

// -----

// in:  [-1, 1]
// out: [-1, 1, -9223372036854775808, 9223372036854775807, -1]
func.func @type_i64(%arg0: tensor<2xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<[-9223372036854775808, 9223372036854775807, -1]> : tensor<3xi64>
  %0 = stablehlo.convert %arg0 : tensor<2xi64>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xi64>, tensor<3xi64>) -> tensor<5xi64>
  %2 = stablehlo.convert %1 : tensor<5xi64>
  return %2 : tensor<5xi64>
}

// -----

// in:  [3, 1]
// out: [3, 1, 18446744073709551615, 9223372036854775808, 0]
func.func @type_ui64(%arg0: tensor<2xui64>) -> tensor<5xui64> {
  %c = stablehlo.constant dense<[18446744073709551615, 9223372036854775808, 0]> : tensor<3xui64>
  %0 = stablehlo.convert %arg0 : tensor<2xui64>
  %1 = stablehlo.concatenate %0, %c, dim = 0 : (tensor<2xui64>, tensor<3xui64>) -> tensor<5xui64>
  %2 = stablehlo.convert %1 : tensor<5xui64>
  return %2 : tensor<5xui64>
}

// -----

// in:  [1.3, -2.7]
// out: [1.296875, -2.703125, 0.5, -1.5, 6.0]
func.func @type_bf16(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xbf16>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xbf16>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xbf16>, tensor<3xbf16>) -> tensor<5xbf16>
  %2 = stablehlo.convert %1 : (tensor<5xbf16>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.2998047, -2.6992188, 0.5, -1.5, 6.0]
func.func @type_f16(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf16>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf16>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf16>, tensor<3xf16>) -> tensor<5xf16>
  %2 = stablehlo.convert %1 : (tensor<5xf16>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.3, -2.7, 0.5, -1.5, 6.0]
func.func @type_f32(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf32>
  %0 = stablehlo.convert %arg0 : tensor<2xf32>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %2 = stablehlo.convert %1 : tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.3125, -2.75, 0.5, -1.5, 6.0]
func.func @type_f8E3M4(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E3M4>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E3M4>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E3M4>, tensor<3xf8E3M4>) -> tensor<5xf8E3M4>
  %2 = stablehlo.convert %1 : (tensor<5xf8E3M4>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.75, 0.5, -1.5, 6.0]
func.func @type_f8E4M3(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E4M3>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E4M3>, tensor<3xf8E4M3>) -> tensor<5xf8E4M3>
  %2 = stablehlo.convert %1 : (tensor<5xf8E4M3>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.75, 0.5, -1.5, 6.0]
func.func @type_f8E4M3B11FNUZ(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3B11FNUZ>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E4M3B11FNUZ>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E4M3B11FNUZ>, tensor<3xf8E4M3B11FNUZ>) -> tensor<5xf8E4M3B11FNUZ>
  %2 = stablehlo.convert %1 : (tensor<5xf8E4M3B11FNUZ>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.75, 0.5, -1.5, 6.0]
func.func @type_f8E4M3FN(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3FN>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E4M3FN>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E4M3FN>, tensor<3xf8E4M3FN>) -> tensor<5xf8E4M3FN>
  %2 = stablehlo.convert %1 : (tensor<5xf8E4M3FN>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.75, 0.5, -1.5, 6.0]
func.func @type_f8E4M3FNUZ(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3FNUZ>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E4M3FNUZ>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E4M3FNUZ>, tensor<3xf8E4M3FNUZ>) -> tensor<5xf8E4M3FNUZ>
  %2 = stablehlo.convert %1 : (tensor<5xf8E4M3FNUZ>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.5, 0.5, -1.5, 6.0]
func.func @type_f8E5M2(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E5M2>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E5M2>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E5M2>, tensor<3xf8E5M2>) -> tensor<5xf8E5M2>
  %2 = stablehlo.convert %1 : (tensor<5xf8E5M2>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.5, 0.5, -1.5, 6.0]
func.func @type_f8E5M2FNUZ(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E5M2FNUZ>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E5M2FNUZ>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E5M2FNUZ>, tensor<3xf8E5M2FNUZ>) -> tensor<5xf8E5M2FNUZ>
  %2 = stablehlo.convert %1 : (tensor<5xf8E5M2FNUZ>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.5, -3.0, 0.5, -1.5, 6.0]
func.func @type_f4E2M1FN(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf4E2M1FN>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf4E2M1FN>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf4E2M1FN>, tensor<3xf4E2M1FN>) -> tensor<5xf4E2M1FN>
  %2 = stablehlo.convert %1 : (tensor<5xf4E2M1FN>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.75, 0.5, -1.5, 6.0]
func.func @type_f6E2M3FN(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf6E2M3FN>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf6E2M3FN>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf6E2M3FN>, tensor<3xf6E2M3FN>) -> tensor<5xf6E2M3FN>
  %2 = stablehlo.convert %1 : (tensor<5xf6E2M3FN>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.25, -2.5, 0.5, -1.5, 6.0]
func.func @type_f6E3M2FN(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf6E3M2FN>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf6E3M2FN>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf6E3M2FN>, tensor<3xf6E3M2FN>) -> tensor<5xf6E3M2FN>
  %2 = stablehlo.convert %1 : (tensor<5xf6E3M2FN>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, -2.7]
// out: [1.3, -2.7, 0.1, -1.0e+300, 6.0]
func.func @type_f64(%arg0: tensor<2xf64>) -> tensor<5xf64> {
  %cst = stablehlo.constant dense<[1.000000e-01, -1.000000e+300, 6.000000e+00]> : tensor<3xf64>
  %0 = stablehlo.convert %arg0 : tensor<2xf64>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf64>, tensor<3xf64>) -> tensor<5xf64>
  %2 = stablehlo.convert %1 : tensor<5xf64>
  return %2 : tensor<5xf64>
}

// -----

// in:  [1.1, 16.0]
// out: [1.0, 16.0, 0.5, 2.0, 1024.0]
func.func @type_f8E8M0FNU(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, 2.000000e+00, 1.024000e+03]> : tensor<3xf8E8M0FNU>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E8M0FNU>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E8M0FNU>, tensor<3xf8E8M0FNU>) -> tensor<5xf8E8M0FNU>
  %2 = stablehlo.convert %1 : (tensor<5xf8E8M0FNU>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [1.3, 2.7]
// out: [1.25, 2.75, 0.5, 1.5, 6.0]
func.func @type_f8E5M3FNU(%arg0: tensor<2xf32>) -> tensor<5xf32> {
  %cst = stablehlo.constant dense<[5.000000e-01, 1.500000e+00, 6.000000e+00]> : tensor<3xf8E5M3FNU>
  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xf8E5M3FNU>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xf8E5M3FNU>, tensor<3xf8E5M3FNU>) -> tensor<5xf8E5M3FNU>
  %2 = stablehlo.convert %1 : (tensor<5xf8E5M3FNU>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// in:  [(1.5, -2.0), (0.25, 3.0)]
// out: [(1.5, -2.0), (0.25, 3.0), (0.5, 1.0), (-2.0, 4.0)]
func.func @type_complex_f32(%arg0: tensor<2xcomplex<f64>>) -> tensor<4xcomplex<f64>> {
  %cst = stablehlo.constant dense<[(5.000000e-01,1.000000e+00), (-2.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f32>>
  %0 = stablehlo.convert %arg0 : (tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f32>>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  %2 = stablehlo.convert %1 : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f64>>
  return %2 : tensor<4xcomplex<f64>>
}

// -----

// in:  [(1.5, -2.0), (0.25, 3.0)]
// out: [(1.5, -2.0), (0.25, 3.0), (0.5, 1.0), (-2.0, 4.0)]
func.func @type_complex_f64(%arg0: tensor<2xcomplex<f32>>) -> tensor<4xcomplex<f32>> {
  %cst = stablehlo.constant dense<[(5.000000e-01,1.000000e+00), (-2.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f64>>
  %0 = stablehlo.convert %arg0 : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f64>>
  %1 = stablehlo.concatenate %0, %cst, dim = 0 : (tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>) -> tensor<4xcomplex<f64>>
  %2 = stablehlo.convert %1 : (tensor<4xcomplex<f64>>) -> tensor<4xcomplex<f32>>
  return %2 : tensor<4xcomplex<f32>>
}

// -----

func.func @type_dynamic(%arg0: tensor<?x3xf32>) -> tensor<?x3xf32> {
  return %arg0 : tensor<?x3xf32>
}

// -----

func.func @type_bounded(%arg0: tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> tensor<?x3xf32, #stablehlo.bounds<8, ?>> {
  return %arg0 : tensor<?x3xf32, #stablehlo.bounds<8, ?>>
}

// -----

func.func @type_unranked(%arg0: tensor<*xf32>) -> tensor<*xf32> {
  return %arg0 : tensor<*xf32>
}

// -----

func.func @type_index(%arg0: tensor<2xindex>) -> tensor<2xindex> {
  return %arg0 : tensor<2xindex>
}

// -----

func.func @type_nested_tuple(%arg0: tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>>) -> tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>> {
  return %arg0 : tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>>
}

// -----

func.func @type_witness(%arg0: !shape.witness) -> !shape.witness {
  return %arg0 : !shape.witness
}

// -----

// in:  [1.0, 3.0]
// in:  [2.0, -0.5]
// out: [-3.0, 8.75]
// out: [4.0, -3.0]
func.func @type_complex_f16(%arg0: tensor<2xf16>, %arg1: tensor<2xf16>) -> (tensor<2xf16>, tensor<2xf16>) {
  %0 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f16>>
  %1 = stablehlo.multiply %0, %0 : tensor<2xcomplex<f16>>
  %2 = stablehlo.real %1 : (tensor<2xcomplex<f16>>) -> tensor<2xf16>
  %3 = stablehlo.imag %1 : (tensor<2xcomplex<f16>>) -> tensor<2xf16>
  return %2, %3 : tensor<2xf16>, tensor<2xf16>
}

// -----

// in:  [1.0, 2.0, 3.0, 4.0]
// out: [(10.5, 1.0), (-2.0, 0.0), (1.0, 0.25)]
func.func @type_complex_bf16(%arg0: tensor<4xbf16>) -> tensor<3xcomplex<f32>> {
  %0 = stablehlo.fft %arg0, type = RFFT, length = [4] : (tensor<4xbf16>) -> tensor<3xcomplex<bf16>>
  %1 = stablehlo.constant dense<[(0.5, 1.0), (0.0, -2.0), (3.0, 0.25)]> : tensor<3xcomplex<bf16>>
  %2 = stablehlo.add %0, %1 : tensor<3xcomplex<bf16>>
  %3 = stablehlo.convert %2 : (tensor<3xcomplex<bf16>>) -> tensor<3xcomplex<f32>>
  return %3 : tensor<3xcomplex<f32>>
}
