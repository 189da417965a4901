// Forty published files, including edge cases. Some contain several advisories.

#include "advisory/record/feed_helpers.hpp"
#include "support/helpers.hpp"

namespace vulnlore::record {
namespace {

struct Sample {
  std::string id;
  std::string state;
  std::string description_start;
  std::size_t description_bytes;
  std::size_t product_count;
  std::size_t range_count;
  /// The first product, formatted with at most three ranges.
  std::string first_product;
};

const std::vector<Sample> samples = {
    {"CVE-2022-27193", "published", "CSAF Tools CVRF-", 268, 1, 5,
     "CSAF Tools|CVRF-CSAF-Converter: [= 1.0.0-alpha][= 1.0.0-dev1][= 1.0.0-dev2]"},
    {"CVE-2018-0171", "published", "A vulnerability ", 808, 2, 259,
     "Cisco|IOS: [= 12.2(55)EY][= 12.2(55)SE][= 15.0(1)EY]"},
    {"CVE-2021-40365", "published", "Affected devices", 168, 108, 108,
     "Siemens|SIMATIC Drive Controller family: [< V3.0.1]"},
    {"CVE-2021-44693", "published", "Affected devices", 168, 108, 108,
     "Siemens|SIMATIC Drive Controller family: [< V3.0.1]"},
    {"CVE-2021-44694", "published", "Affected devices", 168, 108, 108,
     "Siemens|SIMATIC Drive Controller family: [< V3.0.1]"},
    {"CVE-2021-44695", "published", "Affected devices", 168, 108, 108,
     "Siemens|SIMATIC Drive Controller family: [< V3.0.1]"},
    {"CVE-2024-33500", "published", "Affected applica", 239, 3, 3,
     "Siemens|Mendix Applications using Mendix 10: [< V10.11.0]"},
    {"CVE-2017-12701", "published", "An improper inpu", 183, 1, 1,
     "BMC Medical, 3B Medical|Luna CPAP Machine: [< july 1 2017]"},
    {"CVE-2020-10188", "published", "An update for te", 494, 3, 3,
     "Red Hat|telnet: [< 1:0.17-65.el7_6]"},
    {"CVE-1999-0066", "published", "AnyForm CGI remo", 29, 1, 2,
     "john_s._roberts|anyform: [= 1.0][= 2.0]"},
    {"CVE-2005-10003", "published", "A vulnerability ", 557, 1, 3,
     "mikexstudios|Xcomic: [= 0.8.0][= 0.8.1][= 0.8.2]"},
    {"CVE-2019-25161", "rejected", "This CVE ID has ", 74, 0, 0, ""},
    {"CVE-2020-18305", "published", "Extreme Networks", 214, 1, 1,
     "extremenetworks|exos: [>= 22.7, < 30.2]"},
    {"CVE-2021-44228", "published", "Apache Log4j2 2.", 713, 1, 3,
     "Apache Software Foundation|Apache Log4j2: [>= 2.0-beta9, < 2.3.1][>= 2.4, < 2.12.2][>= "
     "2.13.0, < 2.15.0]"},
    {"CVE-2021-46933", "published", "In the Linux ker", 3998, 1, 7,
     "Linux|Linux: [>= 4.0, < 4.4.298][>= 4.5, < 4.9.296][>= 4.10, < 4.14.261]"},
    {"CVE-2022-45837", "published", "Reflected Cross-", 111, 1, 1,
     "Denis|微信机器人高级版: [<= 6.0.1]"},
    {"CVE-2023-26531", "published", "Cross-Site Reque", 312, 1, 1,
     "闪电博|多合一搜索自动推送管理插件-支持Baidu/Google/Bing/IndexNow/Yandex/头条: [<= 4.2.7]"},
    {"CVE-2023-28228", "published", "Windows Spoofing", 30, 22, 23,
     "Microsoft|Windows 10 Version 1809: [>= 10.0.17763.0, < 10.0.17763.4252][>= 10.0.0, < "
     "10.0.17763.4252]"},
    {"CVE-2023-40225", "published", "HAProxy through ", 331, 0, 0, ""},
    {"CVE-2023-7259", "published", "** DISPUTED ** A", 672, 1, 1, "zzdevelop|lenosp: [= 20230831]"},
    {"CVE-2024-20433", "published", "A vulnerability ", 561, 2, 2434,
     "Cisco|IOS: [= 12.0(24)S][= 12.0(25)S][= 12.0(26)S]"},
    {"CVE-2024-30409", "published", "An Improper Chec", 468, 2, 4,
     "Juniper Networks|Junos OS: [>= 22.1, < 22.1R1-S2][>= 22.1, < 22.1R2]"},
    {"CVE-2024-55929", "published", "Mail spoofing", 13, 1, 1,
     "Xerox|Xerox Workplace Suite: [< 5.6.701.9]"},
    {"CVE-2024-7264", "published", "libcurl's ASN1 p", 537, 1, 95,
     "curl|curl: [= 8.9.0][= 8.8.0][= 8.7.1]"},
    {"CVE-2024-9673", "rejected", "** REJECT ** DO ", 320, 0, 0, ""},
    {"CVE-2026-23522", "published", "LobeChat is an o", 774, 1, 1,
     "lobehub|lobe-chat: [< 2.0.0-next.193]"},
    {"CVE-2014-1424", "published", "apparmor_parser ", 191, 2, 2,
     "ubuntu|apparmor: [<= 2.8.94-0ubuntu1.4]"},
    {"CVE-2022-25761", "published", "The package open", 386, 2, 6,
     "open62541|open62541: [< 1.2.5][= 1.3-rc1][= 1.3-rc2]"},
    {"CVE-2023-24256", "published", "An issue in the ", 141, 1, 1, "nio|aspen: [< 3.3.0]"},
    {"CVE-2023-4863", "published", "Heap buffer over", 221, 8, 14,
     "google|chrome: [< 116.0.5845.187]"},
    {"CVE-2024-3094", "published", "Malicious code w", 489, 1, 2, "tukaani|xz: [= 5.6.0][= 5.6.1]"},
    {"CVE-2024-47177", "published", "CUPS is a standa", 380, 0, 0, ""},
    {"CVE-2026-20912", "published", "Gitea does not p", 257, 1, 1, "gitea|gitea: [< 1.25.4]"},
    {"CVE-2023-22466", "published", "Tokio is a runti", 824, 1, 3,
     "tokio|tokio: [>= 1.7.0, < 1.18.4][>= 1.19.0, < 1.20.3][>= 1.21.0, < 1.23.1]"},
    {"CVE-2026-23522", "published", "LobeChat is an o", 774, 0, 0, ""},
    {"CVE-2025-4565", "published", "Any project that", 438, 1, 3,
     "google|protobuf-python: [< 4.25.8][>= 5.26.0, < 5.29.5][>= 6.30.0, < 6.31.1]"},
    {"CVE-2018-14618", "published", "curl before vers", 767, 4, 11, "haxx|libcurl: [< 7.61.1]"},
    {"CVE-2023-1055", "published", "A flaw was found", 401, 2, 7,
     "redhat|directory_server: [= 11.5][= 11.6][= 12.0]"},
    {"CVE-2024-7264", "published", "libcurl's ASN1 p", 537, 1, 1,
     "haxx|libcurl: [>= 7.32.0, < 8.9.1]"},
    {"CVE-2022-33068", "published", "An integer overf", 156, 2, 3,
     "harfbuzz_project|harfbuzz: [= 4.3.0]"},
    {"CVE-2016-1897", "published", "FFmpeg 2.x allow", 264, 3, 84,
     "ffmpeg|ffmpeg: [= 2.0][= 2.0.1][= 2.0.2]"},
    {"CVE-2016-15012", "published", "** UNSUPPORTED W", 618, 1, 1,
     "salesforce|mobile_software_development_kit: [< 5.0.0]"},
    {"CVE-2024-2002", "published", "A double-free vu", 198, 3, 4,
     "libdwarf_project|libdwarf: [>= 0.1.0, < 0.9.2]"},
    {"CVE-2024-31497", "published", "In PuTTY 0.68 th", 1617, 6, 8,
     "putty|putty: [>= 0.68, < 0.81]"},
    {"CVE-2023-45803", "published", "urllib3 is a use", 1629, 2, 3,
     "python|urllib3: [< 1.26.18][>= 2.0.0, < 2.0.7]"},
    {"GO-2021-0113", "published", "Due to improper ", 236, 1, 1, "|golang.org/x/text: [< 0.3.7]"},
    {"GO-2022-0617", "withdrawn", "(This report has", 169, 1, 1,
     "|k8s.io/kubernetes: [all versions]"},
    {"GO-2023-2102", "published", "A malicious HTTP", 1076, 2, 3,
     "|stdlib: [< 1.20.10][>= 1.21.0-0, < 1.21.3]"},
    {"RUSTSEC-2019-0031", "withdrawn", "The author of th", 450, 1, 1, "|spin: [< 0.0.0]"},
    {"RUSTSEC-2020-0071", "published", "### Impact\n\nThe ", 2205, 1, 8,
     "|time: [< 0.2.0][>= 0.2.1-0, < 0.2.1][>= 0.2.2-0, < 0.2.2]"},
    {"RUSTSEC-2021-0139", "published", "The maintainer h", 805, 1, 1, "|ansi_term: [all versions]"},
    {"PYSEC-2021-150", "published", "TensorFlow is an", 647, 1, 4,
     "|tensorflow: [< 2.2.0rc0][>= 2.2.0, < 2.3.0rc0][>= 2.3.0, < 2.3.4]"},
    {"PYSEC-2021-98", "published", "Django before 2.", 529, 1, 3,
     "|django: [< 2.2.24][>= 3.0, < 3.1.12][>= 3.2, < 3.2.4]"},
    {"PYSEC-2022-43059", "withdrawn", "AIOHTTP 3.8.1 ca", 315, 1, 1, "|aiohttp: [all versions]"},
    {"PYSEC-2023-214", "published", "Home assistant i", 1535, 1, 1, "|homeassistant: [< 2023.9.0]"},
};

void expect_sample(const Advisory& advisory, const Sample& sample) {
  SCOPED_TRACE(format_location(advisory));
  EXPECT_EQ(advisory.id, sample.id);
  EXPECT_EQ(get_name(advisory.state), sample.state);
  EXPECT_THAT(advisory.description, ::testing::StartsWith(sample.description_start));
  EXPECT_EQ(advisory.description.size(), sample.description_bytes);
  ASSERT_EQ(advisory.affected.size(), sample.product_count);
  std::size_t range_count = 0;
  for (const auto& product : advisory.affected) range_count += product.ranges.size();
  EXPECT_EQ(range_count, sample.range_count);
  if (sample.product_count == 0) return;
  EXPECT_THAT(format_affected(advisory.affected[0]), ::testing::StartsWith(sample.first_product));
}

TEST(AdvisorySampleTest, ParsesIdStateDescriptionAndRanges) {
  const auto root = testing::find_reference_path("data/advisories");
  if (!root) GTEST_SKIP() << "no reference data";
  std::size_t sample_count = 0;
  for (const auto* format : {"csaf", "cve5", "nvd2", "osv_json", "osv_yaml"}) {
    const Feed feed(*root / format);
    EXPECT_THAT(feed.errors, ::testing::IsEmpty());
    for (const auto& advisory : feed.advisories)
      expect_sample(advisory, samples.at(sample_count++));
  }
  EXPECT_EQ(sample_count, samples.size());
}

}  // namespace
}  // namespace vulnlore::record
