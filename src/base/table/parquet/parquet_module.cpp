#include <arrow/io/interfaces.h>
#include <arrow/result.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "base/error.hpp"
#include "base/table/parquet.hpp"

namespace {

using vulnlore::table::Cell;
using vulnlore::table::ParquetWriter;
using vulnlore::table::RawJson;
using Rows = std::span<const std::vector<Cell>>;

class SinkStream : public arrow::io::OutputStream {
 public:
  explicit SinkStream(ParquetWriter::Sink sink) : sink_(std::move(sink)) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }

 private:
  ParquetWriter::Sink sink_;
  std::int64_t position_ = 0;
};

parquet::schema::NodePtr make_column_schema(const std::string& name, const Cell& sample) {
  const auto make_node = [&](parquet::Type::type type, const auto& logical_type) {
    return parquet::schema::PrimitiveNode::Make(name, parquet::Repetition::OPTIONAL, logical_type,
                                                type);
  };
  using parquet::LogicalType;
  using parquet::Type;
  if (holds_alternative<std::string>(sample))
    return make_node(Type::BYTE_ARRAY, LogicalType::String());
  if (holds_alternative<RawJson>(sample)) return make_node(Type::BYTE_ARRAY, LogicalType::JSON());
  if (holds_alternative<double>(sample)) return make_node(Type::DOUBLE, LogicalType::None());
  return make_node(holds_alternative<bool>(sample) ? Type::BOOLEAN : Type::INT64,
                   LogicalType::None());
}

template <class Writer>
void write_value(parquet::ColumnWriter& column, typename Writer::T value) {
  constexpr std::int16_t present_level = 1;
  auto* typed = dynamic_cast<Writer*>(&column);
  if (typed == nullptr) {
    throw vulnlore::Error("the column " + column.descr()->name() + " contains values of two types");
  }
  typed->WriteBatch(1, &present_level, nullptr, &value);
}

template <class... Writers>
void write_null(parquet::ColumnWriter& column) {
  static constexpr std::int16_t null_level = 0;
  const auto write_if_matching = [](auto* typed) {
    if (typed != nullptr) typed->WriteBatch(1, &null_level, nullptr, nullptr);
  };
  (write_if_matching(dynamic_cast<Writers*>(&column)), ...);
}

struct CellWriter {
  parquet::ColumnWriter& column;

  void operator()(std::monostate /*null*/) const {
    using namespace parquet;
    write_null<Int64Writer, DoubleWriter, BoolWriter, ByteArrayWriter>(column);
  }
  void operator()(bool value) const { write_value<parquet::BoolWriter>(column, value); }
  void operator()(double value) const { write_value<parquet::DoubleWriter>(column, value); }
  void operator()(std::integral auto value) const {
    write_value<parquet::Int64Writer>(column, value);
  }
  void operator()(const std::string& text) const {
    write_value<parquet::ByteArrayWriter>(column, std::string_view(text));
  }
  void operator()(const RawJson& json) const { (*this)(json.text); }
  template <class T>
    requires(!std::integral<T>)
  void operator()(const T& /*nested*/) const {
    throw vulnlore::Error("cannot write a nested value to Parquet");
  }
};

class ArrowParquetWriter : public ParquetWriter {
 public:
  ArrowParquetWriter(std::vector<std::string> columns, Sink sink)
      : columns_(std::move(columns)), stream_(std::make_shared<SinkStream>(std::move(sink))) {}

  void write_row_group(Rows rows) override {
    if (!file_) open_file(rows);
    if (rows.empty()) return;
    auto* group = file_->AppendRowGroup();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const CellWriter cell_writer{*group->NextColumn()};
      for (const auto& row : rows) std::visit(cell_writer, row[i]);
    }
  }

  void finish() override { file_->Close(); }

 private:
  void open_file(Rows rows) {
    parquet::schema::NodeVector fields;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const auto first_non_null =
          std::ranges::find_if(rows, [&](auto& row) { return row[i].index() > 0; });
      fields.push_back(make_column_schema(
          columns_[i], first_non_null == rows.end() ? Cell() : (*first_non_null)[i]));
    }
    using parquet::schema::GroupNode;
    file_ = parquet::ParquetFileWriter::Open(
        stream_,
        static_pointer_cast<GroupNode>(
            GroupNode::Make("schema", parquet::Repetition::REQUIRED, fields)),
        parquet::WriterProperties::Builder().compression(arrow::Compression::ZSTD)->build());
  }

  std::vector<std::string> columns_;
  std::shared_ptr<SinkStream> stream_;
  std::unique_ptr<parquet::ParquetFileWriter> file_;
};

}  // namespace

extern "C"
    [[gnu::visibility("default")]] vulnlore::table::NewParquetWriter vulnlore_new_parquet_writer;

ParquetWriter* vulnlore_new_parquet_writer(const std::vector<std::string>& columns,
                                           const ParquetWriter::Sink& sink) {
  return new ArrowParquetWriter(columns, sink);
}
